/** Why a typed value is refused. A new lead and a correction have the same codes. */
export const valueFlaws = {
  invalid_name: "A name needs letters.",
  invalid_email: "Write one e-mail address, such as ana@example.com.",
  invalid_phone: "Write one phone with its area code, or with + and its country code.",
  invalid_birth_date: "Write a past date with the day first, such as 14/03/2006.",
  invalid_cpf: "That is not a CPF. It has 11 digits, and its last two must agree with the others.",
  invalid_document: "That number does not have the form of this kind of document.",
  placeholder_value: "That value is a placeholder, which identifies nobody.",
};

export const valueFlawsPtBR: typeof valueFlaws = {
  invalid_name: "Um nome precisa ter letras.",
  invalid_email: "Escreva um endereço de e-mail, como ana@example.com.",
  invalid_phone: "Escreva um telefone com DDD, ou com + e o código do país.",
  invalid_birth_date: "Escreva uma data passada, começando pelo dia, como 14/03/2006.",
  invalid_cpf: "Isso não é um CPF. Ele tem 11 dígitos, e os dois últimos precisam conferir com os demais.",
  invalid_document: "Esse número não tem o formato desse tipo de documento.",
  placeholder_value: "Esse é um valor fictício, que não identifica ninguém.",
};
