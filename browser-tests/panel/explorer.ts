import { expect, type Locator, type Page } from "@playwright/test";

/** The API explorer's page. */
export class Explorer {
  readonly page: Page;
  readonly query: Locator;
  readonly variables: Locator;
  readonly result: Locator;
  readonly schema: Locator;
  readonly suggestions: Locator;
  /** The underlined parts of both editors. */
  readonly mistakes: Locator;

  constructor(page: Page) {
    this.page = page;
    this.query = page.getByRole("textbox", { name: "Query" });
    this.variables = page.getByRole("textbox", { name: "Variables" });
    this.result = page.getByRole("region", { name: "Result" });
    this.schema = page.getByRole("region", { name: "Schema" });
    this.suggestions = page.getByRole("listbox", { name: "Suggestions" });
    this.mistakes = page.locator(".cm-lintRange-error");
  }

  async schemaLoaded() {
    await expect(this.schema).toContainText("discoveryQueue");
  }

  /** Replaces an editor's text as pasting would, so no bracket is closed for it. */
  async write(editor: Locator, text: string) {
    await editor.press("Control+a");
    await editor.press("Delete");
    await this.page.keyboard.insertText(text);
  }

  async chooseExample(name: string) {
    await this.page.getByRole("button", { name: "Examples" }).click();
    await this.page.getByRole("menuitem", { name }).click();
  }
}
