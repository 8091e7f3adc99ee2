import { Modal } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";

import { useStrings } from "../strings.ts";
import { PersonSearch } from "./PersonSearch.tsx";

export default function SearchDialog({ close }: { close: () => void }) {
  const t = useStrings();
  const navigate = useNavigate();
  return (
    <Modal
      opened
      onClose={close}
      size="lg"
      title={t("search.title")}
      closeButtonProps={{ "aria-label": t("search.close") }}
    >
      <PersonSearch
        purpose="CONTACT"
        choose={({ id }) => void navigate({ to: "/leads/people/$personId", params: { personId: id } })}
      />
    </Modal>
  );
}
