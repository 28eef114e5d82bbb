// The list of topics, and the way between it and a question. The address names the question.

const contents = document.getElementById("contents");
const current = document.getElementById("current");
const links = all("a[data-packed]");
const pageTitle = document.title;
// Unfinished work waits here while the student looks at the list.
const opened = new Map();
let latest;

const linked = () => links.find((link) => link.hash === location.hash);
const outOf = (link) => Number(link.dataset.marks);
const best = (link) => Math.min(progress.get(link.dataset.id, "best"), outOf(link));

async function unpack(link) {
  const bytes = Uint8Array.from(atob(link.dataset.packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

async function nextVariant(link) {
  const { id } = link.dataset;
  const pieces = await unpack(link);
  const count = pieces[0].length;
  const variant = progress.get(id, "next") % count;
  progress.set(id, "next", variant + 1);

  const article = copy(document.getElementById("exercise")).firstElementChild;
  const part = (selector) => article.querySelector(selector);
  part("h1").textContent = link.querySelector(".title").textContent;
  part(".where").textContent = count > 1 ? `Version ${variant + 1} of ${count}` : "";
  part(".pieces").innerHTML = pieces.map((piece) => piece[variant]).join("");
  if (!part("[data-band]")) part(".again").textContent = count > 1 ? "New version" : "Start again";
  part(".again").addEventListener("click", () => {
    opened.delete(link);
    route();
  });
  const onward = links[links.indexOf(link) + 1];
  if (onward) part(".onward").href = onward.hash;
  else part(".onward").remove();

  const scored = (marks) => {
    const words = `Marks so far: ${marks} of ${outOf(link)}`;
    if (part(".score").textContent === words) return;
    part(".score").textContent = words;
    progress.load();
    if (marks > best(link)) progress.set(id, "best", marks);
  };
  scored(0);
  enliven(article, scored);
  return article;
}

function showProgress() {
  progress.load();
  for (const topic of all(".topic")) {
    const own = all("a", topic);
    const done = own.filter((link) => best(link) === outOf(link));
    for (const link of own) {
      const words = best(link) ? `${best(link)} of ${outOf(link)}` : "";
      link.querySelector(".best").textContent = done.includes(link) ? "✓ Done" : words;
    }
    topic.querySelector(".tally").textContent = `${done.length} of ${own.length} done`;
    topic.querySelector("progress").value = done.length / own.length;
  }
  if (!progress.kept) {
    document.getElementById("kept").textContent =
      "This browser does not let the page save, so your progress lasts until you close it.";
  }
}

async function route() {
  const link = linked();
  if (link && !opened.has(link)) opened.set(link, nextVariant(link));
  const article = await opened.get(link);
  if (link !== linked()) return;
  contents.hidden = !!link;
  current.hidden = !link;
  if (link) {
    latest = link;
    current.replaceChildren(article);
    reachable(article);
    document.title = `${article.querySelector("h1").textContent} – ${pageTitle}`;
    article.querySelector("h1").focus();
    scrollTo(0, 0);
  } else {
    showProgress();
    document.title = pageTitle;
    if (latest) latest.closest("details").open = true;
    latest?.focus();
  }
}

document.getElementById("forget").addEventListener("click", () => {
  if (!confirm("Clear your marks for every topic?")) return;
  progress.clear();
  opened.clear();
  showProgress();
});

if ("DecompressionStream" in window) {
  document.getElementById("unable").remove();
  progress.load();
  progress.save();
  addEventListener("hashchange", route);
  route();
}
