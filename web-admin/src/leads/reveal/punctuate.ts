const phone: [RegExp, string] = [/^\+55(\d{2})(\d{4,5})(\d{4})$/, "+55 $1 $2-$3"];

const layouts: Partial<Record<string, [RegExp, string]>> = {
  PHONE: phone,
  GUARDIAN_PHONE: phone,
  CPF: [/^(\d{3})(\d{3})(\d{3})(\d{2})$/, "$1.$2.$3-$4"],
  CNPJ: [/^(\w{2})(\w{3})(\w{3})(\w{4})(\d{2})$/, "$1.$2.$3/$4-$5"],
};

/** Writes a Brazilian phone or document as people read it out. Any other value is left as it is. */
export function punctuate(kind: string, value: string): string {
  const layout = layouts[kind];
  return layout ? value.replace(...layout) : value;
}
