// One variant of a question on the screen: its verdicts, hints, steps and marks.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const copy = (template) => template.content.cloneNode(true);
const SIGN = copy(document.getElementById("sign")).firstElementChild;

const WORDS = {
  right: "Right.",
  slip: "Not right. ",
  wrong: "Not right. Try again, or ask for a hint.",
  close: "Close, but it needs more decimal places.",
  unreadable: "That could not be read. Type one number, such as 4.6, −0.8 or 23/5.",
  blank: "Type a number first.",
};

function say(field, verdict, ...words) {
  const line = field.querySelector(".verdict");
  line.className = `verdict ${verdict}`;
  line.replaceChildren(...words);
}

/** Marks are earned by a right answer that the solution has not yet shown. */
function settle(field, verdict) {
  if (verdict !== "right") return "";
  if (field.classList.contains("spent") && !field.classList.contains("earned")) {
    return " It earns no marks this time.";
  }
  field.classList.add("earned");
  return "";
}

function flag(input, verdict) {
  input.parentElement.dataset.verdict = verdict;
  input.setAttribute("aria-invalid", !["right", "blank"].includes(verdict));
}

function judged(input) {
  const places = Number(input.closest("[data-places]").dataset.places);
  const result = judge(input.value, input.dataset, places);
  flag(input, result.verdict);
  return result;
}

function checkNumber(input) {
  const field = input.closest(".field");
  const { verdict, slip } = judged(input);
  const feedback = all("template", field).filter((t) => t.dataset.slip === slip);
  const words = [WORDS[verdict], ...feedback.map(copy)];
  if (!input.dataset.cell) {
    say(field, verdict, ...words, settle(field, verdict));
    return verdict;
  }
  if (verdict === "right") carry(input);
  const right = all('[data-verdict="right"]', field).length;
  const tally = ` ${right} of ${all("input", field).length} entries are right.`;
  say(field, verdict, `${input.getAttribute("aria-label")}: `, ...words, tally);
  return verdict;
}

function carry(input) {
  for (const twin of all("[data-cell]", input.closest("article"))) {
    if (twin.dataset.cell === input.dataset.cell && !twin.value) {
      twin.value = input.value;
      judged(twin);
    }
  }
}

function checkChoice(field) {
  const chosen = field.querySelector(":checked");
  if (!chosen) return say(field, "blank", "Choose an option first.");
  const right = chosen.value === field.dataset.right;
  if (right) return say(field, "right", WORDS.right, settle(field, "right"));
  field.classList.add("spent");
  say(field, "wrong", `(${chosen.value}) is not right. Try another.`);
}

/** A table is worked down each column in turn. */
function nextCell(input) {
  const column = (cell) => cell.closest("td").cellIndex;
  const cells = all("input", input.closest("table")).sort((a, b) => column(a) - column(b));
  return cells.slice(cells.indexOf(input) + 1).find((cell) => !cell.value);
}

function reveal(task, count) {
  const waiting = all(".step[hidden]", task);
  for (const step of waiting.slice(0, count)) {
    step.hidden = false;
    for (const field of all("[data-quantity]", task)) {
      const given = step.dataset.gives.split(" ").includes(field.dataset.quantity);
      if (given) field.classList.add("spent");
    }
    reachable(step);
  }
  waiting[0].focus();
  task.querySelector(".reveal").hidden = waiting.length <= count;
}

/** What scrolls sideways must take the focus, or a keyboard could not scroll it. */
function reachable(root) {
  for (const box of all(".table, math[display]", root)) {
    if (box.scrollWidth > box.clientWidth && !box.querySelector("input")) box.tabIndex = 0;
  }
}

function toggleHint(button) {
  const hint = document.getElementById(button.getAttribute("aria-controls"));
  hint.hidden = !hint.hidden;
  button.setAttribute("aria-expanded", !hint.hidden);
  reachable(hint);
  hint.focus();
}

function changeSign(input) {
  const rest = input.value.trim().replace(/^[-−+]/, "");
  input.value = /^\s*[-−]/.test(input.value) ? rest : `−${rest}`;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
}

function press(button) {
  const is = (name) => button.classList.contains(name);
  const field = button.closest(".field");
  if (is("sign")) return changeSign(button.previousElementSibling);
  // An entry that is still being typed is judged before any of the solution is shown.
  button.focus({ preventScroll: true });
  if (is("ask")) toggleHint(button);
  else if (is("next") || is("all")) reveal(button.closest(".task"), is("next") ? 1 : Infinity);
  else if (is("check") && field.matches(".options")) checkChoice(field);
  else if (is("check")) checkNumber(field.querySelector("input"));
}

/** Make a question respond. `scored` is told its marks after anything that may change them. */
function enliven(article, scored) {
  for (const input of all("[data-band]", article)) {
    Object.assign(input, { inputMode: "decimal", autocomplete: "off", spellcheck: false });
  }
  const on = (type, selector, action) =>
    article.addEventListener(type, (event) => {
      const target = event.target.closest(selector);
      if (!target) return;
      action(target, event);
      const earned = all(".earned, [data-marks]:checked", article);
      scored(earned.reduce((sum, item) => sum + Number(item.dataset.marks), 0));
    });
  // Were the focus to leave on the way down, a verdict could move the button from under a finger.
  on("mousedown", "button, a, .tick", (_, event) => event.preventDefault());
  on("click", "button", press);
  on("change", ".tick input", (input) => {
    if (input.type === "radio") say(input.closest(".field"), "blank");
  });
  // A phone's number pad may have no minus key.
  on("focusin", "[data-band]", (input) => input.after(SIGN));
  on("input", "[data-band]", (input) => {
    flag(input, "blank");
    if (!input.dataset.cell) say(input.closest(".field"), "blank");
  });
  on("focusout", "[data-band]", (input) => {
    if (input.value.trim() && input.parentElement.dataset.verdict === "blank") checkNumber(input);
  });
  on("keydown", "[data-band]", (input, event) => {
    if (event.key !== "Enter") return;
    if (checkNumber(input) === "right" && input.dataset.cell) nextCell(input)?.focus();
  });
}
