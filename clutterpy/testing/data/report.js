"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const body = document.body, isLive = body.classList.contains("live");
const sections = all("section"), cards = all(".card"), groups = all("article"), links = all("aside a");
const zoom = one("select"), slider = one("input"), views = all("button[data-view]");
const sectionsOf = element => element.matches("section") ? [element] : all("section", element);
const isOpen = section => section.dataset.decision === "open";

// Looking

function layOut() {
  document.documentElement.style.setProperty("--bar", one("#bar").offsetHeight + "px");
  // Every size is read before any is written, so that the page is laid out twice and not once for each picture.
  const room = one("main").clientWidth - 100, tall = innerHeight * 0.6, targets = [];
  for (const section of sections) {
    const images = all("img", section), isStacked = body.dataset.view !== "side" && images.length > 1;
    const across = isStacked ? 1 : images.length, wide = (room - 10 * (across - 1)) / across;
    const [width, height] = ["naturalWidth", "naturalHeight"].map(side => Math.max(1, ...images.map(each => each[side])));
    const [x1 = 0, y1 = 0, x2 = width, y2 = height] = JSON.parse(section.dataset.box);
    const fitting = (x, y, most) => {
      const scale = Math.min(wide / x, tall / y);
      return scale < 1 ? scale : Math.min(Math.floor(scale), most);
    };
    const fit = fitting(width, height, Math.max(width, height) < 64 ? 2 : 1);
    const scale = zoom.value === "close" ? Math.max(fit, fitting(x2 - x1 + 16, y2 - y1 + 16, 12)) : +zoom.value || fit;
    for (const image of images) {
      image.style.width = image.naturalWidth * scale + "px";
      image.classList.toggle("sharp", scale >= 1);
    }
    one(".pictures", section).classList.toggle("stacked", isStacked);
    const holder = section.closest(".variants") ? section : section.parentElement;
    holder.style.setProperty("--width", Math.max(400, across * (width * scale + 10) + 24) + "px");
    targets.push([section, (x1 + x2) / 2 * scale, (y1 + y2) / 2 * scale]);
  }
  for (const [section, x, y] of targets) {
    for (const pane of all(".pane", section)) pane.scrollTo(x - pane.clientWidth / 2, y - pane.clientHeight / 2);
  }
}

function changeLayout() {
  layOut();
  current?.scrollIntoView({ block: "nearest" });
}

function setView(button) {
  body.dataset.view = button.dataset.view;
  views.forEach(each => each.setAttribute("aria-pressed", each === button));
  changeLayout();
}

for (const pictures of all(".pictures")) {
  const panes = all(".pane", pictures);
  for (const pane of panes) {
    // Only the one under the pointer leads: a smaller picture would hold the others back.
    pane.onscroll = () => pane.matches(":hover") && panes.forEach(each => each === pane || each.scrollTo(pane.scrollLeft, pane.scrollTop));
  }
  pictures.onpointerdown = pictures.onpointermove = event => {
    if (body.dataset.view !== "slider" || !event.buttons) return;
    const box = pictures.getBoundingClientRect();
    slider.value = 100 * (event.clientX - box.left) / box.width;
    slider.oninput();
  };
}
slider.oninput = () => body.style.setProperty("--split", slider.value + "%");
views.forEach(button => button.onclick = () => setView(button));
zoom.onchange = () => { zoom.blur(); changeLayout(); };
addEventListener("load", layOut);
addEventListener("resize", layOut);

// Choosing. The current element is a card, or one variant in a card.

let current = null;

function select(element, scrolls = true) {
  if (!element) return;
  current?.classList.remove("current");
  (current = element).classList.add("current");
  links.forEach((link, index) => link.setAttribute("aria-current", groups[index].contains(current)));
  if (scrolls) current.scrollIntoView({ block: current.offsetHeight > innerHeight - 150 ? "start" : "nearest" });
}

const step = by => select(cards[cards.indexOf(current.closest(".card")) + by]);

function stepVariant(by) {
  const card = current.closest(".variants");
  if (!card) return step(by);
  const stops = [card, ...sectionsOf(card)];
  select(stops[(stops.indexOf(current) + by + stops.length) % stops.length]);
}

function selectNextOpen() {
  const card = current.closest(".card"), start = cards.indexOf(card);
  if (current !== card && sectionsOf(card).some(isOpen)) {
    const variants = sectionsOf(card);
    return select([...variants.slice(variants.indexOf(current)), ...variants].find(isOpen));
  }
  select([...cards.slice(start), ...cards].find(each => sectionsOf(each).some(isOpen)));
}

cards.forEach(card => card.addEventListener("click", () => select(card, false)));
links.forEach((link, index) => link.addEventListener("click", () => select(one(".card", groups[index]), false)));

// Deciding

const steps = [];
let queue = Promise.resolve(), isFinished = false;

// Keys may come faster than answers, and each acts on what the one before has left.
const inTurn = action => queue = queue.then(() => isFinished || action()).catch(error => notify(error.message));
const notify = text => one("#notice").textContent = text;

async function post(path, content) {
  const response = await fetch(path + location.search, { method: "POST", body: JSON.stringify(content) })
    .catch(() => { throw new Error("The review has stopped. Run clutterpy review again."); });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function send(chosen, decision) {
  const { errors } = await post("/decide", { ids: chosen.map(each => each.dataset.id), decision });
  for (const section of chosen) {
    const error = errors[section.dataset.id];
    one(".error", section).textContent = error ? `Not changed: ${error}.` : "";
    if (!error) section.dataset.decision = decision;
  }
  return chosen.filter(each => errors[each.dataset.id]);
}

// A decision on several leaves alone those that were decided one by one, unless none is open.
async function decide(element, decision, advances) {
  const inside = sectionsOf(element), chosen = inside.some(isOpen) ? inside.filter(isOpen) : inside;
  const before = chosen.map(each => [each, each.dataset.decision]), refused = await send(chosen, decision);
  const changed = before.filter(([each, was]) => each.dataset.decision !== was);
  if (changed.length) steps.push({ changed, place: current });
  showProgress();
  if (refused.length) refused[0].scrollIntoView({ block: "nearest" });
  else if (advances) selectNextOpen();
}

async function undo() {
  if (!steps.length) return;
  const { changed, place } = steps.at(-1);
  for (const decision of new Set(changed.map(([, was]) => was))) {
    await send(changed.filter(([, was]) => was === decision).map(([each]) => each), decision);
  }
  steps.pop();
  showProgress();
  select(place);
}

async function finish() {
  await post("/finish");
  isFinished = true;
  all("button[data-decide], button.if-live").forEach(each => each.disabled = true);
  notify(`${tally()}. You can close this tab.`);
}

function tally() {
  const count = decision => sections.filter(each => each.dataset.decision === decision).length;
  return `${count("accepted")} accepted, ${count("rejected")} rejected` + (count("open") ? `, ${count("open")} left` : "");
}

function decisionOf(element) {
  const decisions = new Set(sectionsOf(element).map(each => each.dataset.decision));
  return decisions.has("open") ? "open" : decisions.size > 1 ? "mixed" : [...decisions][0];
}

const scopeOf = button => button.closest("section, .card, article");

function showProgress() {
  const left = sections.filter(isOpen).length;
  one("#progress").value = `${sections.length - left} of ${sections.length} decided`;
  one("#bar").style.setProperty("--progress", 100 * (1 - left / sections.length) + "%");
  one("#undo").disabled = !steps.length;
  body.classList.toggle("done", !left);
  for (const button of all("[data-decide]")) {
    button.setAttribute("aria-pressed", decisionOf(scopeOf(button)) === button.dataset.decide);
  }
  links.forEach((link, index) => link.dataset.decision = decisionOf(groups[index]));
  notify(left ? "" : `${sections.length ? tally() : "Nothing is left to review"}. Press q to finish.`);
}

for (const button of all("[data-decide]")) {
  button.onclick = () => inTurn(() => decide(scopeOf(button), button.ariaPressed === "true" ? "open" : button.dataset.decide));
}
one("#undo").onclick = () => inTurn(undo);
one("#finish").onclick = () => inTurn(finish);

const keys = {
  j: () => step(1),
  k: () => step(-1),
  v: () => setView(views[(views.findIndex(each => each.dataset.view === body.dataset.view) + 1) % views.length]),
  z: () => { zoom.value = zoom.value === "close" ? "fit" : "close"; changeLayout(); },
  ...isLive && {
    l: () => stepVariant(1),
    h: () => stepVariant(-1),
    a: () => decide(current, "accepted", true),
    r: () => decide(current, "rejected", true),
    A: () => decide(current.closest("article"), "accepted", true),
    R: () => decide(current.closest("article"), "rejected", true),
    u: undo,
    q: finish,
  },
};
addEventListener("keydown", event => {
  // Shift chooses the group, and Caps Lock does not. A key that is held decides once.
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase(), action = keys[key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  if (current || key === "q") inTurn(action);
});

select(cards.find(card => sectionsOf(card).some(isOpen)) ?? cards[0], false);
if (isLive) showProgress();
