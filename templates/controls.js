// The slider, the buttons, and what a click on the page does.

const slider = byId("slider");
const lastSample = Number(slider.max);
/** A replay runs in real time, unless it would take longer or shorter than these seconds. */
const DURATION = Math.min(30, Math.max(8, lastSample * data.period));
const MOST_ZOOM = 16;

const state = { sample: slider.valueAsNumber, segment: null, zoom: 1, chosen: null };
let animation = null;

function seek(sample) {
  state.sample = Math.min(lastSample, Math.max(0, sample));
  const whole = Math.floor(state.sample);
  const segment = data.segments.findLastIndex((first) => first <= whole);
  if (segment !== state.segment) {
    state.segment = segment;
    showLinks();
  }
  const { origin, decimals } = data.clock;
  const seconds = (origin === null ? data.start : 0) + whole * data.period;
  const time = `${origin === null ? "" : "+"}${seconds.toFixed(decimals)} s`;
  slider.value = whole;
  slider.setAttribute("aria-valuetext", time);
  byId("time").textContent = time;
  for (const end of ["x1", "x2"]) {
    byId("cursor").setAttribute(end, `${(100 * state.sample) / (lastSample || 1)}%`);
  }
  drawPicture(state);
}

/** Shows the current segment's links everywhere, and picks out those of the chosen agent. */
function showLinks() {
  const near = new Set([state.chosen]);
  const changed = new Set();
  for (const link of links) {
    const current = holds(link, state.segment);
    const own = current && [link.follower, link.follows].includes(state.chosen);
    link.element.classList.toggle("off", !current);
    link.element.classList.toggle("near", own);
    link.element.classList.toggle("outgoing", link.follower === state.chosen);
    if (own && link.element.parentNode.id === "arrows") near.add(link.follower).add(link.follows);
    if (current && link.element.matches(".new, .lost")) changed.add(link.follower).add(link.follows);
  }
  agents.forEach(({ element, trail }, agent) => {
    element.classList.toggle("near", near.has(agent));
    element.classList.toggle("changed", changed.has(agent));
    trail.classList.toggle("near", agent === state.chosen);
  });
  for (const element of document.querySelectorAll("[data-agent]")) {
    element.classList.toggle("chosen", Number(element.dataset.agent) === state.chosen);
  }
  for (const element of document.querySelectorAll("[data-segment]")) {
    element.classList.toggle("off", Number(element.dataset.segment) !== state.segment);
  }
  picture.classList.toggle("picking", state.chosen !== null);
  const segments = [...document.querySelectorAll(".segment")];
  segments.forEach((element, index) => element.classList.toggle("current", index === state.segment));
  byId("span").textContent = segments[state.segment]?.dataset.span ?? "a time that this page leaves out";
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").textContent = "Play";
}

let hasMoved = false;
function play() {
  const from = hasMoved && state.sample < lastSample ? state.sample : 0;
  const began = performance.now();
  const advance = () => {
    seek(from + ((performance.now() - began) / 1000 / DURATION) * lastSample);
    if (state.sample < lastSample) animation = requestAnimationFrame(advance);
    else pause();
  };
  hasMoved = true;
  byId("play").textContent = "Pause";
  advance();
}

function jump(sample) {
  hasMoved = true;
  pause();
  seek(Math.round(sample));
}

function zoomBy(factor) {
  state.zoom *= factor;
  byId("zoom-out").disabled = state.zoom <= 1;
  byId("zoom-in").disabled = state.zoom >= MOST_ZOOM;
  picture.classList.toggle("close", state.zoom > 1);
  drawPicture(state);
}

/** How far across and down an element the pointer is, from 0 to 1. */
function pointerIn(element, event) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

function readCell(event) {
  const size = agents.length;
  const cell = (share) => Math.min(size - 1, Math.max(0, Math.floor(share * size)));
  const [follows, follower] = pointerIn(byId("matrix"), event).map(cell);
  const link = links.find(
    (it) => it.follower === follower && it.follows === follows && it.element.dataset.figures && holds(it, state.segment),
  );
  const [probability, gain] = link?.element.dataset.figures.split(" ") ?? [];
  const [who, whom] = [agents[follower].name, agents[follows].name];
  byId("cross").setAttribute("d", `M0 ${follower}h${size}v1H0ZM${follows} 0h1v${size}h-1Z`);
  byId("readout").textContent = link
    ? `${who} follows ${whom}: ${probability && `probability ${probability}, `}gain ${gain}/s`
    : `No sign that ${who} follows ${whom}`;
}

document.addEventListener("click", (event) => {
  const within = (selector) => event.target.closest(selector);
  const scale = within("#timeline, td.plot svg");
  if (within("[data-seek]")) {
    jump(Number(within("[data-seek]").dataset.seek));
  } else if (scale) {
    jump(pointerIn(scale, event)[0] * lastSample);
  } else if (within("[data-agent], #picture")) {
    const agent = within("[data-agent]") && Number(within("[data-agent]").dataset.agent);
    state.chosen = agent === state.chosen ? null : agent;
    showLinks();
    drawPicture(state);
  }
  if (within("[data-reveal], tr[data-agent] button, td.plot svg")) {
    byId("replay").scrollIntoView({ block: "nearest" });
  }
});
slider.addEventListener("input", () => jump(slider.valueAsNumber));
byId("play").addEventListener("click", () => (animation === null ? play() : pause()));
byId("zoom-in").addEventListener("click", () => zoomBy(2));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / 2));
byId("matrix").addEventListener("pointermove", readCell);
byId("matrix").addEventListener("pointerdown", readCell);
byId("matrix").addEventListener("pointerleave", () => byId("cross").removeAttribute("d"));

document.body.classList.add("scripted");
new ResizeObserver(() => drawPicture(state)).observe(picture);
seek(state.sample);
