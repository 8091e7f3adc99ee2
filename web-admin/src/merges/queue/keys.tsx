import { Kbd } from "@mantine/core";

export type Shortcut = [key: string, run: () => void];

/** J goes to the next item of a list, and K to the one before. */
export function moveKeys(move: (by: number) => void): Shortcut[] {
  const step = (by: number) => () => {
    move(by);
  };
  return [
    ["J", step(1)],
    ["K", step(-1)],
  ];
}

/** Shows a button's shortcut. */
export function Key({ name }: { name: string }) {
  return (
    <Kbd size="xs" visibleFrom="sm" aria-hidden>
      {name}
    </Kbd>
  );
}
