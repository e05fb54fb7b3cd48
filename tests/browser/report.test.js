// Opens reports in headless Chromium, and graphs in Graphviz. `.ci/run` installs both.
// SWARMSCOPE and CHROMIUM name the programs, if they are not the debug build and `chromium`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const built = join(import.meta.dirname, "../../target/debug/swarmscope");
const program = resolve(process.env.SWARMSCOPE ?? built);
const folder = mkdtempSync(join(tmpdir(), "swarmscope-"));
const run = (command, words) =>
  execFileSync(command, words.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
const swarmscope = (words) => run(program, words);

let browser, demo;
before(async () => {
  demo = JSON.parse(swarmscope("demo --json --report demo.html"));
  const executablePath = process.env.CHROMIUM ?? run("which", "chromium").trim();
  browser = await chromium.launch({ executablePath });
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Hands a report's page to `use`, and fails on any complaint or any request beyond the file. */
async function open(file, options, use) {
  const page = await browser.newPage({ offline: true, ...options });
  const address = pathToFileURL(join(folder, file)).href;
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url() === address || complaints.push(request.url()));
  await page.goto(address);
  await use(page);
  await page.close();
  assert.deepEqual(complaints, []);
}

const edgesOf = (segment) => segment.edges.map((it) => `${it.follower}>${it.follows}`).sort();

/** The arrows on show, told by the agents at which their ends are really drawn. */
function arrowsIn(page) {
  return page.locator("#arrows :is(.sure, .unsure):visible").evaluateAll((paths) => {
    const agentAt = ({ x, y }) =>
      [...document.querySelectorAll(".agent")].find((agent) => {
        const { e, f } = agent.transform.baseVal.consolidate().matrix;
        return Math.hypot(e - x, f - y) < 1;
      }).textContent;
    const ends = (path) => [0, path.getTotalLength()].map((at) => path.getPointAtLength(at));
    return paths.map((path) => ends(path).map(agentAt).join(">")).sort();
  });
}

test("the edges change as the slider crosses a switch", () =>
  open("demo.html", {}, async (page) => {
    const [earlier, later] = demo.segments.map(edgesOf);
    assert.notDeepEqual(earlier, later);
    const cells = () =>
      page.locator("#matrix rect:not(.possible):visible").evaluateAll((rects) =>
        rects.map((it) => `r${it.y.baseVal.value}>r${it.x.baseVal.value}`).sort(),
      );
    const sample = Math.round(demo.switches[0].time / demo.input.period);
    await page.locator("#slider").fill(`${sample - 1}`);
    assert.deepEqual([await arrowsIn(page), await cells()], [earlier, earlier]);
    await page.locator("#slider").press("ArrowRight");
    assert.deepEqual([await arrowsIn(page), await cells()], [later, later]);
    assert.equal(await page.textContent("#time"), `${demo.switches[0].time.toFixed(1)} s`);
  }));

test("a click on the timeline moves the replay, and a suspect is marked from its onset", () =>
  open("demo.html", {}, async (page) => {
    const { width } = await page.locator(".segment > rect").first().boundingBox();
    const seconds = async () => parseFloat(await page.textContent("#time"));
    await page.locator(".segment > rect").first().click({ position: { x: width / 3, y: 5 } });
    assert.ok(Math.abs((await seconds()) - demo.segments[0].end / 3) < 0.5);
    assert.equal(await page.locator(".warning:visible").count(), 0);
    await page.locator(".deviation text").click();
    assert.equal(await seconds(), Number(demo.agents[3].since.toFixed(1)));
    assert.deepEqual(await page.locator(".agent:has(.warning:visible)").allTextContents(), ["r3"]);
  }));

test("the replay plays and pauses", () =>
  open("demo.html", {}, async (page) => {
    await page.locator("#slider").fill("0");
    const place = () => page.locator(".agent").last().getAttribute("transform");
    const start = await place();
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(() => document.getElementById("slider").valueAsNumber > 5);
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await place();
    assert.notEqual(paused, start);
    assert.match(await page.locator("#trails path").last().getAttribute("d"), /L/);
    await page.waitForTimeout(200);
    assert.equal(await place(), paused);
  }));

test("the plots show without scripts", () =>
  open("demo.html", { javaScriptEnabled: false }, async (page) => {
    assert.deepEqual(await arrowsIn(page), edgesOf(demo.segments.at(-1)));
    assert.equal(await page.locator("td.plot path:visible").count(), demo.agents.length);
    assert.equal(await page.locator(".switch:visible, .deviation:visible").count(), 2);
    assert.equal(await page.locator("#play:visible").count(), 0);
  }));

test("a narrow window needs no sideways scrolling", () =>
  open("demo.html", { viewport: { width: 340, height: 700 } }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  }));

test("in a crowd, a click picks out one agent's links", () => {
  swarmscope("simulate swarm --agents 100");
  const answer = JSON.parse(swarmscope("analyze swarm.csv --json --report swarm.html"));
  const own = answer.segments.at(-1).edges.filter((it) => [it.follower, it.follows].includes("r7"));
  return open("swarm.html", {}, async (page) => {
    await page.getByRole("button", { name: "r7", exact: true }).click();
    assert.equal(await page.locator("#arrows .near:not(.lost)").count(), own.length);
    assert.equal(await page.locator(".agent.chosen text:visible").textContent(), "r7");
  });
});

for (const name of ['</script><b>"é', "\\N &lt; <!-- \\"]) {
  test(`an agent named ${name} is just that text`, async () => {
    const cell = `"${name.replaceAll('"', '""')}"`;
    writeFileSync(join(folder, "odd.csv"), swarmscope("simulate demo --out -").replaceAll("r3", cell));
    const answer = JSON.parse(swarmscope("analyze odd.csv --json --report odd.html --dot odd.dot"));
    assert.equal(answer.agents.find((agent) => agent.suspect).name, name);

    const drawn = JSON.parse(run("dot", "-Tjson odd.dot")).objects;
    const labels = drawn.map((node) => node._ldraw_.find((step) => step.op === "T").text);
    assert.deepEqual(labels, answer.agents.map((agent) => agent.name));

    assert.ok(!readFileSync(join(folder, "odd.html"), "utf8").includes(name));
    await open("odd.html", {}, async (page) => {
      for (const place of [".agent.suspect text", "tr.alarm th", ".deviation text"]) {
        assert.equal(await page.textContent(place), name);
      }
      assert.ok((await page.textContent("li.alarm")).includes(name));
      assert.equal(await page.locator("#play:visible").count(), 1);
    });
  });
}
