import { Group, type GroupProps } from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";

import { TextLink } from "../../ui/TextLink.tsx";
import { levels } from "../path.ts";
import { useQuestion } from "../question.ts";
import { useStrings } from "../strings.ts";
import classes from "./funnel.module.css";
import { useGroupName } from "./lines.ts";

/** The rows that were opened to get here. Removing one goes back to the rows beside it. */
export function Narrowing(props: GroupProps) {
  const t = useStrings();
  const nameOf = useGroupName();
  const { path, searchWith } = useQuestion();
  const narrowed = levels.filter((level) => path[level] !== undefined);
  if (narrowed.length === 0) return null;

  const noPath = Object.fromEntries(levels.map((level) => [level, undefined]));
  return (
    <Group role="group" gap="xs" aria-label={t("groups.narrowed")} {...props}>
      <TextLink to="/reports" search={searchWith({ ...noPath, by: "" })} resetScroll={false}>
        {t("groups.all")}
      </TextLink>
      {narrowed.map((level) => {
        const words = { level: t(`groups.names.${level}`), name: nameOf(level, path[level] ?? "") };
        return (
          <Link
            key={level}
            to="/reports"
            search={searchWith({ [level]: undefined, by: level })}
            resetScroll={false}
            className={classes.chip}
            aria-label={t("groups.widen", words)}
          >
            <span>
              {words.level}: <b>{words.name}</b>
            </span>
            <IconX size={14} aria-hidden />
          </Link>
        );
      })}
    </Group>
  );
}
