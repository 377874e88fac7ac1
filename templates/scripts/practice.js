// The practice page's home, topic and lesson screens, and the way between screens.
// A screen's address is in the URL's fragment, so a reload stays there and Back works.

const LISTED = 3;
const RESULT_WORDS = { right: "✓ Right", missed: "✗ To try again", read: "✓ Read", new: "New" };

const address = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const link = (text, place) => element("a", { href: address(place) }, text);
const heading = (text) => element("h2", { tabIndex: -1 }, text);

// The page's data, and the questions opened since it was loaded, which Next passes over.
const page = { visited: new Set() };
const topicOf = (id) => page.topics.find((x) => x.id === id);
const standingsIn = (topic) => page.questions.filter((x) => !topic || x.topic === topic.id).map(standings());

// Within a topic's screen, `topic` keeps Next to that topic.
function questionList(all, topic) {
  const item = ({ question, result, isBegun }) => element("li", { className: result },
    link(question.title, { topic: topic?.id, question: question.id }),
    element("span", { className: "muted" },
      topic ? `${RESULT_WORDS[result]}${isBegun ? ", begun" : ""}` : topicOf(question.topic).title, ` · Level ${question.level}`));
  return element("ul", { className: "list" }, ...all.map(item));
}

function tally(all) {
  const count = (result) => all.filter((x) => x.result === result).length;
  const share = (result) => element("span", { className: result, style: `width: ${100 * count(result) / all.length}%` });
  const read = count("read") ? `${count("read")} read, ` : "";
  return element("div", { className: "tally" },
    element("div", { className: "meter" }, ...["right", "read", "missed"].map(share)),
    element("span", { className: "muted" }, `${count("right")} right, ${read}${count("missed")} to try again, ${count("new")} new.`));
}

function homeScreen() {
  const all = standingsIn(), { begun, missed, fresh } = whatNext(all);
  const section = (title, own) => own.length && element("section", {},
    element("h3", {}, title), questionList(own.slice(0, LISTED)),
    own !== fresh && own.length > LISTED && element("details", {},
      element("summary", {}, `${own.length - LISTED} more`), questionList(own.slice(LISTED))));
  const topicItem = (topic) => {
    const lesson = topic.lesson && link("Lesson", { lesson: topic.id });
    if (lesson) lesson.setAttribute("aria-label", `Lesson: ${topic.title}`);
    return element("li", {}, element("div", { className: "spread" }, link(topic.title, { topic: topic.id }), lesson),
      tally(all.filter((x) => x.question.topic === topic.id)));
  };
  return [
    heading("What to do next"),
    element("div", { id: "next" }, section("Finish", begun), section("Try again", missed), section("New questions", fresh),
      !(begun.length + missed.length + fresh.length)
        && element("p", {}, "You have done every question. To do one again, open it from its topic.")),
    element("h2", {}, "Topics"),
    element("div", { id: "tally" }, tally(all)),
    element("ul", { className: "list", id: "topics" }, ...page.topics.map(topicItem)),
  ];
}

function topicScreen(topic) {
  const all = standingsIn(topic), [first] = Object.values(whatNext(all)).flat();
  return [
    heading(topic.title), tally(all),
    element("div", { className: "row" },
      first && button("Practise", () => goTo({ topic: topic.id, question: first.question.id }), "primary"),
      topic.lesson && button("Read the lesson", () => goTo({ topic: topic.id, lesson: topic.id }))),
    questionList(all, topic),
  ];
}

function lessonScreen(topic, place) {
  const onward = place.question ? button("Back to the question", () => goTo({ ...place, lesson: "" }), "primary")
    : button("Practise this topic", () => goTo({ topic: topic.id }), "primary");
  const sections = topic.lesson.map(({ title, html }) => element("section", {}, title && element("h3", {}, title), prose(html)));
  return [heading(topic.title), element("article", { id: "lesson" }, ...sections), element("div", { className: "row ruled" }, onward)];
}

// The first thing to do that has not been opened yet. With none left, the questions go round in order.
function nextQuestion(question, topic) {
  const all = standingsIn(topic), waiting = Object.values(whatNext(all)).flat().map((x) => x.question);
  const others = waiting.filter((x) => x !== question);
  const round = all.map((x) => x.question).filter((x) => x === question || !others.length || others.includes(x));
  const next = others.find((x) => !page.visited.has(x)) ?? following(round, question);
  return next !== question && { topic: topic?.id, question: next.id };
}

function drawScreen(isArrival = false) {
  const place = here(), topic = topicOf(place.topic), lesson = topicOf(place.lesson);
  const question = page.questions.find((x) => x.id === place.question);
  const trail = [link("Home", {})];
  let screen;
  if (lesson?.lesson) {
    trail.push(question ? link("Back to the question", { ...place, lesson: "" }) : link("Questions on this topic", { topic: lesson.id }));
    screen = lessonScreen(lesson, place);
  } else if (question) {
    const own = topicOf(question.topic);
    page.visited.add(question);
    trail.push(link(own.title, { topic: own.id }));
    screen = questionScreen(question, own, place, nextQuestion(question, topic), isArrival);
  } else {
    screen = topic ? topicScreen(topic) : homeScreen();
  }
  const isHome = !(lesson?.lesson || question || topic);
  byId("trail").hidden = isHome;
  // Without storage, a file is the only way to keep anything, so every screen offers it.
  byId("keeping").hidden = !isHome && byId("no-storage").hidden;
  byId("trail").replaceChildren(...trail);
  fill(byId("screen"), ...screen);
}

function arrive() {
  page.shown = location.href;
  keepInTab();
  byId("loaded").textContent = "";
  drawScreen(true);
  byId("screen").firstChild.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function goTo(place) {
  location.hash = address(place);
  arrive();
}

// The second tap of a double tap would fall on whatever the first has brought under the finger.
function ignoreSecondTap(event) {
  if (event.detail === 1) page.tapped = event.target;
  if (event.detail < 2 || page.tapped?.isConnected !== false) return;
  event.preventDefault();
  event.stopPropagation();
}

withData((data) => {
  addEventListener("click", ignoreSecondTap, true);
  Object.assign(page, data);
  for (const topic of data.topics) Object.assign(images, topic.images);
  adoptFirstFormat(data.questions);
  addEventListener("hashchange", () => page.shown === location.href || arrive());
  // Another tab has stored something.
  addEventListener("storage", () => drawScreen());
  byId("save").onclick = () => saveProgress(data);
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (!target.files.length) return;
    const message = await loadProgress(target.files[0], data);
    target.value = "";
    drawScreen();
    byId("loaded").textContent = message;
    byId("loaded").scrollIntoView({ block: "nearest" });
  };
  arrive();
});
