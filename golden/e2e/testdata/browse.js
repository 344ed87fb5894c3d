// Uses a report.html as a reader would, and prints what it sees: node browse.js CHROMIUM PAGE
const { chromium } = require("playwright-core");
const { pathToFileURL } = require("url");

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
  const [requests, errors] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => errors.push(message.text()));
  await page.goto(pathToFileURL(process.argv[3]).href);
  const show = async (label, selector) => console.log(`${label}: ${(await page.locator(selector).allTextContents()).join(", ")}`);

  await show("ready", "#ready p:first-of-type");
  await page.fill("#search", "IMG src");
  await show("search", ".name:visible");
  await show("entry", ".entries code:visible");
  await page.fill("#search", "");
  await page.selectOption("#stage", "not converted");
  await show("stage", ".name:visible");
  await page.locator(".kinds .error button").first().press("Enter");
  await show("blocker", ".name:visible");
  await page.selectOption("#kind", "");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("#list > :first-child .entries").waitFor();
  console.log(`opened by keyboard: ${await page.evaluate(() => document.activeElement.parentElement.open)}`);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const seen = () => `${getComputedStyle(document.body).backgroundColor}, scrolls sideways: ${document.documentElement.scrollWidth > innerWidth}`;
    console.log(`${colorScheme}: ${await page.evaluate(seen)}`);
  }
  console.log(`requests: ${requests.length}, errors: ${errors.length}${errors.join(" ")}`);
  await browser.close();
})();
