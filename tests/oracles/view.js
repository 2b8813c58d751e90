// What a user does with the page of `seldag view`. The verdict goes into the page's title.

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)];
/** @param {string} selector */
const textOf = (selector) =>
  all(selector)
    .map((it) => it.textContent?.trim())
    .join("|");
/** @param {string} key */
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));

/** @param {string} selector @param {string} text */
function click(selector, text) {
  expect(selector, new RegExp(text));
  all(selector)
    .find((it) => it.textContent?.includes(text))
    ?.dispatchEvent(new MouseEvent("click"));
}

/** @param {string} selector @param {RegExp} pattern */
function expect(selector, pattern) {
  if (!pattern.test(textOf(selector))) throw new Error(`${selector} has "${textOf(selector)}", not ${pattern}`);
}

/** @param {string} selector @param {number} least @param {number} most */
function expectCount(selector, least, most) {
  const count = all(selector).length;
  if (count < least || count > most) throw new Error(`there are ${count} of ${selector}`);
}

function smallFunctions() {
  expect("#title", /^Initial selection DAG$/);
  expectCount("#graph path.chain", 1, 1);
  expectCount("#graph path.value", 6, 6);
  ["ArrowRight", "ArrowRight"].forEach(press);
  expect("#title", /^Rewrite 2: not_shifted_bit_to_rotl/);
  expect("#rule", /when one_use\(bit\)/);
  expect("#graph .lit title", /^t\d+: i64 = rotl [^|]*$/);
  expect("#graph .gone title", /shl.*xor/);
  press("ArrowLeft");
  expect("#steps .lit", /^subtract_constant$/);

  click("#code div", "bitop1");
  expect("#title", /^bitwise/);
  expect("#graph .lit title", /^t\d+: i64 = and [^|]*$/);
  expect("#source .lit", /^%cleared = and i64 %a, %mask$/);
  click("#source div", "%mask = xor");
  expect("#code .lit", /^movimm [^|]*\|rol [^|]*$/);
  click("#graph g", "= add");
  expect("#source .lit", /^%index = sub/);

  const functions = /** @type {HTMLSelectElement} */ (all("#function")[0]);
  functions.selectedIndex = 1;
  functions.dispatchEvent(new Event("change"));
  expect("#function :checked", /^<\/script><img src=x>$/);
  press("]");
  expect("#block :checked", /<img>/);
  expect("#graph title", /store/);
  ["End", "ArrowRight"].forEach(press);
  expect("#block :checked", /^done/);
  expectCount("img", 0, 0);
}

function largeFunction() {
  expectCount("#source div", 2003, 2003);
  expect("#extent", /^48 of 2003 nodes/);
  click("#source div", "%s500 =");
  press("ArrowRight");
  expect("#title", /^Rewrite 502: subtract_constant/);
  expect("#source .lit", /^%s501 = sub/);
  expectCount("#graph g", 48, 48);
  expectCount("#graph .lit", 1, 1);
  press("End");
  expect("#code .lit", /jabs/);
}

/** @param {() => void} scenario */
function play(scenario) {
  try {
    scenario();
    document.title = "passed";
  } catch (error) {
    document.title = String(error);
  }
}
