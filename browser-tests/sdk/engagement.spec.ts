import { expect, type Page } from "@playwright/test";

import { drain, test } from "./site.ts";

const stay = `<script>addEventListener("click", (event) => event.preventDefault())</script>`;

async function pressAll(page: Page): Promise<void> {
  for (const element of await page.locator(".press").all()) await element.click();
}

test("a click has its text and where it leads, and never a contact or an answer", async ({ page, site, network }) => {
  const html = `<a href="/cursos?email=ana@example.com#top"><b class="press"> Ver
      cursos </b></a>
    <button class="press" onclick="event.stopPropagation()">${"x ".repeat(45)}ana.lima@example.com</button>
    <a class="press" href="mailto:ana@example.com">ana@example.com</a>
    <a class="press" href="tel://41988880000">Ligue</a>
    <a class="press" href="https://wa.me/5541988880000?text=Oi">WhatsApp</a>
    <a href="/icone" aria-label="Menu"><svg class="press" width="20" height="20"></svg></a>
    <input class="press" type="button" value="Ana">
    <p data-cortex-click="card">Cartaz <input class="press" value="Ana"><textarea>Ana</textarea></p>
    <p data-cortex-click><span class="press" contenteditable>Ana</span></p>
    <p class="press">Plain text</p>
    <p data-cortex-ignore><button class="press">Ignored</button></p>
    <button id="carousel">Next</button>`;
  await page.goto(site.serve("/clicks", site.tag() + stay + html));
  await pressAll(page);
  await page.evaluate("carousel.click()");
  await drain(page, site);

  const clicks = await site.events("click");
  expect(clicks.map(({ metadata }) => metadata)).toEqual([
    { text: "Ver cursos", href: `${site.origin}/cursos` },
    { text: `${"x ".repeat(45)}redacted` },
    { text: "redacted", href: "mailto:" },
    { text: "Ligue", href: "tel:" },
    { text: "WhatsApp", href: "https://wa.me/redacted" },
    { text: "Menu", href: `${site.origin}/icone` },
    { text: "" },
    { text: "Cartaz" },
    { text: "" },
  ]);
  expect(clicks.flatMap(({ sourceRef }) => sourceRef ?? [])).toEqual(["card"]);
  expect(network.posts.map(({ raw }) => raw).join()).not.toMatch(/Ana|ana[.@]|98888/);
});

test("a click that leaves the page arrives, with its text cut short", async ({ page, site }) => {
  const link = `<a href="${site.serve("/untagged", "")}">${"longo ".repeat(50)}</a>`;
  await page.goto(site.serve("/leave", site.tag() + link));
  await page.getByRole("link").click();

  await expect
    .poll(() => site.events("click"))
    .toMatchObject([{ metadata: { text: expect.stringMatching(/^[longo ]{100}$/) } }]);
});

test("opening a document is a doc_read", async ({ page, site }) => {
  const html = `<a class="press" href="/Edital.PDF?v=2#page=3">Edital</a> <a class="press" href="/grade.xlsx">Grade</a>
    <a class="press" href="/baixar?id=7" data-cortex-doc="manual">Manual</a>
    <a class="press" href="/pdf">Sobre</a> <a class="press" href="/busca?q=edital.pdf">Busca</a>`;
  await page.goto(site.serve("/documents", site.tag() + stay + html));
  await pressAll(page);
  await drain(page, site);

  expect(await site.events("doc_read")).toMatchObject([
    { metadata: { text: "Edital", href: `${site.origin}/Edital.PDF` } },
    { metadata: { href: `${site.origin}/grade.xlsx` } },
    { metadata: { href: `${site.origin}/baixar` }, sourceRef: "manual" },
  ]);
});

/** One second of silence as 8-bit WAV, which a video element plays like any other media. */
function recording(): Buffer {
  const rate = 8000;
  const numbers = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    ...[Buffer.from("RIFF"), numbers(36 + rate), Buffer.from("WAVE")],
    ...[Buffer.from("fmt "), numbers(16, 0x10001, rate, rate, 0x80001)],
    ...[Buffer.from("data"), numbers(rate), Buffer.alloc(rate, 128)],
  ]);
}

test("a video added later reports each quarter once, and a background loop none", async ({ page, site }) => {
  await page.route("**/*.wav*", (route) => route.fulfill({ body: recording(), contentType: "audio/wav" }));
  await page.goto(site.serve("/videos", `${site.tag()}<video src="/fundo.wav" muted loop></video>`));
  await page.evaluate(async () => {
    await document.querySelector("video")?.play();
    const video = Object.assign(document.createElement("video"), { id: "tour", src: "/tour.wav?t=1", muted: true });
    document.body.append(video);
    for (let viewing = 0; viewing < 2; viewing++) {
      await video.play();
      await new Promise((resolve) => (video.onended = resolve));
    }
  });
  await drain(page, site);

  const progress = await site.events("video_progress");
  expect(progress.toSorted((a, b) => Number(a.metadata?.percent) - Number(b.metadata?.percent))).toMatchObject(
    [25, 50, 75, 100].map((percent) => ({ sourceRef: "tour", metadata: { percent, src: `${site.origin}/tour.wav` } })),
  );
});
