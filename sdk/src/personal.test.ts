import { expect, test } from "vitest";

import { redact, redactUrl } from "./personal.ts";

test.each([
  ["Obrigado, Ana.Lima+x@Example.com.br", "Obrigado, redacted"],
  ["/conta/ana%40example.com/dados", "/conta/redacted/dados"],
  ["/conta/ana%2540example.com", "/conta/redacted"],
  ["CPF 529.982.247-25", "CPF redacted"],
  ["cpf_52998224725", "cpf_redacted"],
  ["+55 (41) 98888-0000", "+redacted"],
  ["/tel/41%2098888-0000", "/tel/redacted"],
  ["98888-0000", "redacted"],
  ["Vestibular 2026-2027, prova em 2026-03-14", "Vestibular 2026-2027, prova em 2026-03-14"],
  ["Siga @faculdade", "Siga @faculdade"],
])("%s is stored as %s", (text, stored) => {
  expect(redact(text)).toBe(stored);
});

test.each([
  ["https://a.test/ok?nome=Ana&senha=x&utm_source=meta", "https://a.test/ok?utm_source=meta"],
  ["https://a.test/?utm_content=ana%40example.com&utm_term=41988880000", "https://a.test/"],
  [
    "https://a.test/?utm_campaign=21987654321&gclid=1234567890",
    "https://a.test/?utm_campaign=21987654321&gclid=1234567890",
  ],
  ["https://a.test/?utm_id=ana%40example.com", "https://a.test/"],
  ["https://ana:segredo@a.test/529.982.247-25", "https://a.test/redacted"],
  ["https://a.test/#inscricao?utm_source=meta&token=x", "https://a.test/?utm_source=meta"],
  ["https://a.test/?utm_source=meta#inscricao", "https://a.test/?utm_source=meta"],
  ["https://a.test/?nome=Ana?utm_source=meta?senha=x", "https://a.test/?utm_source=meta"],
  ["https://a.test/?utm_source=g%26gclid%3D1234567890%26nome%3DAna", "https://a.test/?utm_source=g&gclid=1234567890"],
  ["https://a.test/?utm_campaign=P%25C3%25B3s+P%26D", "https://a.test/?utm_campaign=P%25C3%25B3s+P%26D"],
  ["https://a.test/?utm_campaign=parceria@prof.julia", "https://a.test/?utm_campaign=parceria%40prof.julia"],
  ["https://a.test/?utm_campaign=parceria@escola.com.br&utm_content=ana@escola.digital", "https://a.test/"],
  ["android-app://com.google.android.gm/", "android-app://com.google.android.gm/"],
])("the address %s is stored as %s", (address, stored) => {
  expect(redactUrl(address)).toBe(stored);
});
