import type { en } from "./en.ts";

export const ptBR: typeof en = {
  name: "Nome",
  actions: "Ações",
  actionsFor: "Ações para {{name}}",
  save: "Salvar",
  cancel: "Cancelar",
  close: "Fechar",
  edit: "Editar",
  delete: "Excluir",
  editNamed: "Editar {{name}}",
  deleteNamed: "Excluir {{name}}?",
  copy: "Copiar",
  copyNamed: "Copiar {{what}}",
  copied: "Copiado",
  reload: "Recarregar",
};
