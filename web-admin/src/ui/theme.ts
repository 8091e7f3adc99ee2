import { Badge, createTheme, type CSSVariablesResolver, Paper, Radio } from "@mantine/core";

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  colors: {
    dark: [
      "#e3e5ea",
      "#c3c7d1",
      "#a0a6b4",
      "#6f7686",
      "#343843",
      "#2a2d36",
      "#22252d",
      "#1a1c22",
      "#131519",
      "#0d0e11",
    ],
  },
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  components: {
    Badge: Badge.extend({
      defaultProps: { variant: "light", color: "gray", radius: "sm", tt: "none", fw: 500, lts: 0 },
    }),
    Modal: { styles: { title: { fontWeight: 650 } } }, // Modal.extend would put Modal in the first load.
    Radio: Radio.extend({ styles: { radio: { borderColor: "var(--mantine-color-dimmed)" } } }),
    Checkbox: { styles: { input: { borderColor: "var(--mantine-color-dimmed)" } } },
    Paper: Paper.extend({ defaultProps: { withBorder: true } }),
  },
});

/** Mantine's own dimmed text and errors, and its green and orange on a tint, fall short of WCAG AA. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--cortex-canvas": "#f7f8fa",
    "--mantine-color-text": "#1a1c22",
    "--mantine-color-dimmed": "#5c6472",
    "--mantine-color-default-border": "var(--mantine-color-gray-3)",
    "--mantine-color-teal-light-color": "#06614a",
    "--mantine-color-orange-light-color": "#9a3412",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-error": "#a61e1e",
  },
  dark: {
    "--cortex-canvas": "var(--mantine-color-dark-8)",
    "--mantine-color-error": "var(--mantine-color-red-4)",
    "--mantine-color-anchor": "var(--mantine-color-indigo-3)",
    ...darkTint("indigo"),
    ...darkTint("orange"),
    ...darkTint("red"),
    ...darkTint("teal"),
  },
});

/** A wash of colour for badges and alerts, where Mantine's own is a solid block. */
function darkTint(color: string) {
  return {
    [`--mantine-color-${color}-light`]: `color-mix(in srgb, var(--mantine-color-${color}-6) 16%, var(--mantine-color-body))`,
    [`--mantine-color-${color}-light-color`]: `var(--mantine-color-${color}-2)`,
  };
}
