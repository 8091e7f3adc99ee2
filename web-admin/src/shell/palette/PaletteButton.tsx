import { UnstyledButton } from "@mantine/core";
import { useDisclosure, useHotkeys, useWindowEvent } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";

import classes from "./PaletteButton.module.css";

const loadPalette = () => import("./Palette.tsx");
const Palette = lazy(loadPalette);

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Opens the palette, as Ctrl-K does. Its code is fetched when it is first wanted. */
export function PaletteButton({ onNavigate }: { onNavigate: () => void }) {
  const { t } = useTranslation("menu");
  const [opened, { open, close }] = useDisclosure();
  // Leaving the page would discard what has been typed in a dialog.
  function openUnlessInDialog() {
    if (!document.querySelector("[aria-modal=true]")) open();
  }
  useHotkeys([["mod+K", openUnlessInDialog]], [], true);
  // The code then arrives between Ctrl and K, so that the first letters typed are not lost.
  useWindowEvent("keydown", ({ ctrlKey, metaKey }) => {
    if (ctrlKey || metaKey) void loadPalette();
  });

  return (
    <>
      <UnstyledButton
        className={classes.button}
        aria-label={t("palette")}
        aria-haspopup="dialog"
        aria-keyshortcuts={isApple ? "Meta+K" : "Control+K"}
        onPointerEnter={() => void loadPalette()}
        onClick={open}
      >
        <IconSearch size={18} stroke={1.5} aria-hidden />
        <span>{t("palette")}</span>
        <kbd aria-hidden>{isApple ? "⌘ K" : "Ctrl K"}</kbd>
      </UnstyledButton>
      <Suspense>{opened && <Palette close={close} onNavigate={onNavigate} />}</Suspense>
    </>
  );
}
