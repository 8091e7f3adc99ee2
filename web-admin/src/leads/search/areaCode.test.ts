import { expect, test } from "vitest";

import { lacksAreaCode } from "./areaCode.ts";

test.each(["98877-9900", "9 8877 9900", "8877–9900", "3333.4444", "+55 988779900"])(
  "%s lacks its area code",
  (term) => {
    expect(lacksAreaCode(term)).toBe(true);
  },
);

test.each(["41 98877-9900", "(41) 3333-4444", "529.982.247-25", "Ana 98877-9900", "2027"])(
  "%s gets no hint",
  (term) => {
    expect(lacksAreaCode(term)).toBe(false);
  },
);
