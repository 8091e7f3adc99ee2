function wordsOf(text: string): string[] {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.split(/[\s-]+/).filter(Boolean);
}

/** Says whether each word that was typed begins a word of a name, whatever their case and accents. */
export function matches(typed: string, name: string): boolean {
  const words = wordsOf(name);
  return wordsOf(typed).every((start) => words.some((word) => word.startsWith(start)));
}
