import { useTranslation } from "react-i18next";

interface LocalizedText {
  en: string;
  ptBR: string;
}

/** Picks the operator's language from a phrase that the graph gives in each. */
export function useLocalized(): (text: LocalizedText) => string {
  const { i18n } = useTranslation();
  return (text) => (i18n.language === "pt-BR" ? text.ptBR : text.en);
}
