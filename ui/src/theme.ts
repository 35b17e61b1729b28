// Light or dark: the user's choice, or else the system's.

export const THEMES = {
  system: { icon: "screen", next: "light" },
  light: { icon: "sun", next: "dark" },
  dark: { icon: "moon", next: "system" },
} as const;
type Theme = keyof typeof THEMES;
const THEME_KEY = "tenet-theme";

/** Applies `choice`, or else the saved theme. */
export function applyTheme(choice?: Theme): Theme {
  let theme = choice ?? "system";
  try {
    if (choice) localStorage.setItem(THEME_KEY, choice);
    const saved = localStorage.getItem(THEME_KEY);
    if (saved === "light" || saved === "dark") theme = saved;
  } catch {
    // Storage is blocked, so a choice lasts for this visit only.
  }
  document.documentElement.dataset.theme = theme;
  return theme;
}
