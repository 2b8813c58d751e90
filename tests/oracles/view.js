// What a user does with the page of `seldag view`. The verdict goes into the page's title.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {Element} part @returns {string} its text, with the words that its style adds */
const wordsOf = (part) => `${part.textContent} ${part.getAttribute("data-aside") ?? ""}`.trim().replace(/\s+/g, " ");
/** @param {string} selector */
const textOf = (selector) => all(selector).map(wordsOf).join("|");
/** @param {string} selector */
const boundsOf = (selector) => all(selector)[0].getBoundingClientRect();
/** @param {string} key */
const press = (key) =>
  document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));

/** @param {unknown} holds @param {string} claim */
function check(holds, claim) {
  if (!holds) throw new Error(`at ${location.hash}, it is false that ${claim}`);
}

/** @param {string} selector @param {RegExp} pattern */
const expect = (selector, pattern) =>
  check(pattern.test(textOf(selector)), `${selector} has ${pattern}: "${textOf(selector)}"`);

/** @param {string} selector @param {number} count */
const expectCount = (selector, count) =>
  check(all(selector).length === count, `${all(selector).length} of ${selector} are ${count}`);

/** @param {string} pane @param {string} row */
function expectSeen(pane, row) {
  const [outer, inner] = [boundsOf(pane), boundsOf(`${pane} ${row}`)];
  check(inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1, `${pane} has scrolled to ${row}`);
}

/** @param {string} selector @param {RegExp} pattern */
function click(selector, pattern = /^/) {
  const found = all(selector).find((it) => pattern.test(wordsOf(it)));
  check(found, `${selector} has ${pattern}: "${textOf(selector)}"`);
  found?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
}

/** @param {string} id @param {RegExp} pattern */
function choose(id, pattern) {
  picker(id).selectedIndex = all(`#${id} option`).findIndex((it) => pattern.test(wordsOf(it)));
  expect(`#${id} :checked`, pattern);
  picker(id).dispatchEvent(new Event("change"));
}

/** @param {string} text */
function type(text) {
  press("/");
  check(document.activeElement === field("search"), "the search box has the focus");
  field("search").value = text;
  field("search").dispatchEvent(new Event("input"));
}

/** @param {() => void} action one that changes the address */
const navigate = (action) =>
  new Promise((arrive) => {
    addEventListener("hashchange", arrive, { once: true });
    action();
  });

function rewrites() {
  expect("#title", /^Block %entry \(bb0\)$/);
  expect("#steps .lit", /^Initial$/);
  expectCount("#graph path.chain", 1);
  expectCount("#graph path.value", 6);
  press("ArrowRight");
  click("#next-step");
  expect("#title", /^Rewrite 2: not_shifted_bit_to_rotl/);
  expect("#rule mark", /^\(xor \(shl.*when one_use\(bit\)/);
  expect("#graph .lit title", /^t\d+: i64 = rotl -2, t\d+$/);
  expect("#graph .gone title", /shl.*xor/);
  press("ArrowLeft");
  expect("#steps .lit", /^subtract_constant line 4$/);

  click("#code div", /bitop1/);
  expect("#title", /^bitop1/);
  expect("#detail h3", /^bitwise/);
  expect("#graph .lit title", /^t\d+: i64 = and [^|]*$/);
  expect("#source .lit", /^%cleared = and i64 %a, %mask$/);
  click("#source div", /%mask = xor/);
  expect("#code .lit", /^movimm [^|]*\|rol [^|]*$/);

  click("#graph g", /= add/);
  expect("#title", /^Node t\d+: i64 = add t\d+, -1$/);
  expectCount("#rule", 0);
  expect("#detail h3", /^Rewrite 1: subtract_constant[^|]*\|immediate_operation[^|]*$/);
  expect("#source .lit", /^%index = sub[^|]*$/);
  expect("#code .lit", /^addI[^|]*$/);
  click("#graph g", /CopyFromReg/);
  expect("#title", /CopyFromReg<vreg\d+>$/);
}

function spelling() {
  choose("function", /^masks$/);
  click("#source div", /%sum = /);
  expect("#detail", /The users of t\d+ demand bits 0–7 and 12,/);
  click("#source div", /%product = /);
  expect("#detail .summary", /^\(mul t\d+, -70001\) => .*=vreg\d+, -70001/);
  expect("#graph .lit text", /mul t\d+, -70001/);
}

async function hostileNames() {
  choose("function", /^<\/script><img src=x>&line=1$/);
  press("]");
  expect("#block :checked", /<img>/);
  expect("#source .lit", /^"<img>":\|store[^|]*\|br label %done$/);
  expect("#graph title", /store/);
  ["End", "ArrowRight"].forEach(press);
  expect("#block :checked", /done/);
  type("<img");
  expect("#results div", /store i8 1, ptr %p ; <img>/);
  click("#results div", /store i8/);
  await navigate(() => click("#detail h3 a"));
  expect("#function :checked", /<img src=x>/);
  expect("#detail .summary", /^\(store/);
  expectCount("img", 0);
}

async function backAndForward() {
  click("#code div", /^rol/);
  const address = location.hash;
  click("#source div", /%index = /);
  choose("function", /^masks$/);
  await navigate(() => history.back());
  expect("#title", /^Line 4: %index/);
  expect("#function :checked", /^bclr64$/);
  await navigate(() => history.back());
  expect("#title", /^rol/);
  await navigate(() => history.forward());
  expect("#source [aria-selected]", /^%index/);
  await navigate(() => (location.hash = address));
  expect("#code [aria-selected]", /^rol/);
  for (const wrong of ["function=other", "step=9999", "line=x", "code=-1", "step=0&node=9999", "block=99"]) {
    await navigate(() => (location.hash = wrong));
    expect("#title", /^Nothing is at this address$/);
    expectCount(".lines .lit, #graph g", 0);
  }
}

/** The page was opened at this address. */
function openedAtLine() {
  expect("#title", /^Line 6: %mask/);
}

function keyboard() {
  for (const [list, title] of /** @type {[string, RegExp][]} */ ([
    ["#source", /^Line 4: /],
    ["#code", /^movimm/],
    ["#graph", /^Node /],
    ["#steps", /^Rewrite 2/],
  ])) {
    expectCount(`${list} [tabindex="0"]`, 1);
    all(`${list} [tabindex="0"]`)[0].focus();
    ["PageUp", "ArrowDown", "ArrowDown", "Enter"].forEach(press);
    expect("#title", title);
    check(document.activeElement?.matches(`${list} [aria-selected]`), `the focus stays in ${list}`);
  }
}

function zoomAndPanes() {
  const width = boundsOf("#graph").width;
  press("+");
  check(boundsOf("#graph").width > width * 1.2, "the graph grows");
  ["+", "+", "+", "+", "0"].forEach(press);
  check(boundsOf("#graph").height <= boundsOf("#canvas").height, "the graph fits");
  click("#actual-size");
  check(Math.abs(boundsOf("#graph").width - width) < 1, "the graph has its first size");

  const [before, [divider]] = [boundsOf("#source").width, all("main > hr")];
  for (const [kind, clientX] of /** @type {const} */ ([
    ["pointerdown", 0],
    ["pointermove", 90],
    ["pointerup", 90],
    ["pointermove", 300],
  ])) {
    divider.dispatchEvent(new PointerEvent(kind, { clientX, bubbles: true }));
  }
  divider.focus();
  press("ArrowRight");
  check(Math.abs(boundsOf("#source").width - before - 120) < 3, "the IR is wider");
  expect("#title", /^Block %entry/);
}

function contrast() {
  /** @param {string} name */
  const luminance = (name) => {
    document.body.style.color = `var(--${name})`;
    const channels = (getComputedStyle(document.body).color.match(/\d+/g) ?? []).map((it) => Number(it) / 255);
    const [red, green, blue] = channels.map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  for (const scheme of ["light", "dark"]) {
    document.documentElement.style.colorScheme = scheme;
    for (const text of ["ink", "faint", "blue", "gone", "made"]) {
      for (const ground of ["paper", "panel", "lit"]) {
        const ratio = luminance(text) / luminance(ground);
        check(Math.max(ratio, 1 / ratio) >= 4.5, `${text} on ${ground} is readable when ${scheme}`);
      }
    }
  }
}

async function mergedLoads() {
  click("#code div", /^ldm r0, {r0, r1}/);
  expect("#source .lit", /%b = load[^|]*\|%a = load[^|]*$/);
  expect("#graph .lit title", /= load.*= load/);
  expect("#detail article:last-of-type .before", /^LDR_IMM[^|]*\|LDR_IMM[^|]*$/);
  expect("#detail article:last-of-type .after", /^LDM/);
  expect("#detail article:last-of-type p", /\w+ \w+ \w+/);
  await navigate(() => click("#detail article a"));
  expect("#rule mark", /^\(load:i32 \(with_offset .*=> \(LDR_IMM[^|]*\|\(add /);
  await navigate(() => history.back());
  await navigate(() => click("#detail article:last-of-type a"));
  expect("#block :checked", /^Machine passes/);
  expect("#code .lit", /^ldm[^|]*$/);
  expectCount("#graph g", 0);
}

function searching() {
  type("MERGE_INTO_LDM");
  expect("#results div", /base_is_loaded/);
  const [first, second] = all("#results div").map((row) => row.dataset.address);
  press("Enter");
  check(location.hash === first, "Enter goes to the first result");
  press("Enter");
  check(location.hash === second, "Enter goes on to the second");
  expect("#title", /^merge_into_ldm/);
  type("base_and_offset");
  expect("#results div", /base_is_loaded.*offsets_absorb/);
  type("(((");
  expect("#tally", /^0 results$/);
  press("Escape");
  check(element("found").hidden, "the results are put away");
  click("#detail button");
  expect("#results .lit", /^merge_into_ldm/);
}

function spillsAndBlocks() {
  click("#source div", /= icmp/);
  expect("#detail .links", /^It became part of cmp/);
  expect("#code .lit", /^cmp .*\|b[a-z]{2} /);
  click('#code [title^="reload"]');
  expect("#what", /^reload of %v\d+, line \d+/);
  expect("#detail", /live across the call on line/);
  expectCount("#graph g", 0);
  click('#code [title^="a copy"]');
  expect("#what", /^a copy of %p,/);
  click("#source div", /%dead = /);
  expect("#detail", /nothing uses it/);
  expectCount("#code .lit, #graph g", 0);

  expect(
    "#block option",
    /^1\. %entry \(bb0\): \d+ instructions, ×1\|.*loop \(bb\d+\): \d+ instructions, ×([2-9]|\d\d)/,
  );
  choose("block", /done/);
  expect("#source .lit", /^done:\|ret [^|]*$/);
  ["#source", "#code"].forEach((pane) => expectSeen(pane, ".lit"));
  check(element("source").scrollTop > 0 && element("code").scrollTop > 0, "the panes had to move");
  click("#code div", /^\.LBB.* %loop /);
  expect("#title", /^Block %loop/);
  expectSeen("#source", ".lit");
  choose("function", /^other$/);
  choose("function", /^crowded$/);
  ["#source", "#code"].forEach((pane) => expectSeen(pane, ":first-child"));
}

function everyRowAnswersForItself() {
  for (const row of all("#code div")) {
    row.click();
    if (row.matches(".heading")) expect("#title", /^Block /);
    else check(textOf("#title") === wordsOf(row), `${wordsOf(row)} is the title`);
    if (/^ +[a-z]/.test(row.textContent ?? "")) expect("#detail article", /\w/);
  }
  for (const row of all("#source div").filter((row) => /^ +[%a-z]/.test(row.textContent ?? ""))) {
    row.click();
    check(textOf("#title").endsWith(wordsOf(row)), `${wordsOf(row)} is the title`);
    if (!wordsOf(row).startsWith("%dead")) expect("#detail", /^It became|^The passes made|^It needs no code/);
  }
}

function edgesAvoidNodes() {
  choose("block", /loop/);
  const boxes = all("#graph rect").map((rect) => rect.getBoundingClientRect());
  check(boxes.length >= 48 && boxes.every((box) => box.height > 37), "a large graph keeps its size");
  for (const path of document.querySelectorAll("path")) {
    const [length, matrix] = [path.getTotalLength(), path.getScreenCTM() ?? undefined];
    for (let along = 0; along < length; along += 20) {
      const { x, y } = path.getPointAtLength(along).matrixTransform(matrix);
      const isHidden = boxes.some((box) => x > box.left && x < box.right && y > box.top + 2 && y < box.bottom - 2);
      check(!isHidden, `the edge from t${path.dataset.from} to t${path.dataset.to} is clear`);
    }
  }
}

function largeFunction() {
  expectCount("#source div", 2003);
  expect("#count", /^48 of 2003 nodes/);
  click("#steps div", /^subtract_constant line 1002$/);
  press("ArrowRight");
  expect("#title", /^Rewrite 502: subtract_constant/);
  expect("#source .lit", /^%s501 = sub/);
  expectCount("#graph g", 48);
  expectCount("#graph .lit", 1);
  click("#more");
  expectCount("#graph g", 300);
  press("End");
  expect("#code .lit", /jabs/);
  expectSeen("#code", ".lit");
}

/** Each scenario but the first starts from the first place. @param {(() => void | Promise<void>)[]} scenarios */
async function play(...scenarios) {
  let verdict = "passed";
  addEventListener("error", (event) => (verdict = event.message));
  for (const scenario of scenarios) {
    try {
      await scenario();
      endSearch();
      go("#");
    } catch (error) {
      verdict = `${scenario.name}: ${error}`;
      break;
    }
  }
  document.title = verdict;
}
