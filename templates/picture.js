// Draws one moment of the replay, by moving the elements of the static picture.

const data = JSON.parse(document.getElementById("data").textContent);
const { frames, steps, margin } = data.film;
const byId = (id) => document.getElementById(id);
const picture = byId("picture");

/** The frames that a trail reaches back over: about a tenth of the recording. */
const TRAIL = Math.ceil(frames.length / 10);
/** The most trail points drawn at once, and the least width of a grid square in pixels. */
const TRAIL_POINTS = 4000;
const GRID = 60;

/** The longest trail in pixels. The larger the team, the sooner its trails hide the arrows. */
const trailLength = () => (1.5 * picture.viewBox.baseVal.width) / Math.sqrt(agents.length);

const agents = [...byId("agents").children].map((element, place) => ({
  element,
  place,
  label: element.querySelector("text"),
  name: element.querySelector("text").textContent,
  onset: Number(element.dataset.onset ?? Infinity),
  trail: byId("trails").appendChild(document.createElementNS(picture.namespaceURI, "path")),
}));

const links = [...document.querySelectorAll("[data-link]")].map((element) => {
  const [follower, follows, first, last] = element.dataset.link.split(" ").map(Number);
  return { element, follower, follows, first, last };
});
const arrows = links.filter((link) => link.element.parentNode.id === "arrows");
const holds = (link, segment) => link.first <= segment && segment <= link.last;

function placeIn(frame, agent) {
  const step = Math.max(...frame.reach) / steps;
  return frame.points[agent]?.map((offset, axis) => frame.centre[axis] + offset * step);
}

/** The view and the places at a sample, which may lie between two frames. */
function momentAt(sample) {
  const index = frames.findLastIndex((frame) => frame.sample <= sample);
  const [from, to] = [frames[index], frames[index + 1] ?? frames[index]];
  const share = (sample - from.sample) / (to.sample - from.sample || 1);
  const mix = (a, b) => a?.map((value, axis) => value + share * ((b ?? a)[axis] - value));
  return {
    index,
    centre: mix(from.centre, to.centre),
    reach: mix(from.reach, to.reach),
    places: agents.map((_, agent) => mix(placeIn(from, agent), placeIn(to, agent))),
  };
}

function drawGrid(centre, scale, size) {
  const power = 10 ** Math.floor(Math.log10(GRID / scale));
  const square = [1, 2, 5, 10].map((it) => it * power).find((it) => it * scale >= GRID);
  let path = "";
  for (const [axis, sign] of [[0, -1], [1, 1]]) {
    const pitch = square * scale;
    const first = (size[axis] / 2 + sign * (centre[axis] % square) * scale) % pitch;
    for (let at = first; at < size[axis]; at += pitch) {
      path += axis ? `M0 ${at.toFixed(1)}H${size[0]}` : `M${at.toFixed(1)} 0V${size[1]}`;
    }
  }
  byId("grid").setAttribute("d", path);
  byId("scale").textContent = square ? `grid: ${Number(square.toPrecision(1))}` : "";
}

function trailOf(agent, index, now, pixel) {
  const stride = Math.ceil((TRAIL * agents.length) / TRAIL_POINTS);
  let [path, last, left] = [now ? `M${now}` : "", now, trailLength()];
  for (let at = index - (index % stride); now && at >= Math.max(0, index - TRAIL); at -= stride) {
    const place = placeIn(frames[at], agent);
    if (!place || left < 0) break;
    const next = pixel(place);
    left -= Math.hypot(next[0] - last[0], next[1] - last[1]);
    path += `L${next}`;
    last = next;
  }
  return path;
}

function arrowBetween(from, to) {
  if (!from || !to) return "";
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  return `M${from}q${dx / 2 + data.bend * dy} ${dy / 2 - data.bend * dx} ${dx} ${dy}`;
}

/** Draws the picture in real pixels, so that labels keep their size in any window. */
function drawPicture({ sample, segment, zoom, chosen }) {
  const size = [picture.clientWidth, picture.clientHeight];
  const { index, reach, places, ...view } = momentAt(sample);
  const centre = (zoom > 1 && places[chosen]) || view.centre;
  const room = size.map((length) => length / 2 - Math.min(margin, length / 10));
  const scale = zoom * Math.min(room[0] / reach[0], room[1] / reach[1]);
  if (!(scale > 0 && scale < Infinity)) return;
  const pixel = ([x, y]) =>
    [size[0] / 2 + (x - centre[0]) * scale, size[1] / 2 - (y - centre[1]) * scale].map(
      (at) => Math.round(10 * at) / 10,
    );
  const pixels = places.map((place) => place && pixel(place));

  picture.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  drawGrid(centre, scale, size);
  agents.forEach(({ element, trail, onset }, agent) => {
    element.setAttribute("visibility", pixels[agent] ? "visible" : "hidden");
    if (pixels[agent]) element.setAttribute("transform", `translate(${pixels[agent]})`);
    element.classList.toggle("suspect", sample >= onset);
    trail.classList.toggle("suspect", sample >= onset);
    trail.setAttribute("d", trailOf(agent, index, pixels[agent], pixel));
  });
  placeLabels(agents, pixels, size);
  for (const { element, follower, follows } of arrows.filter((link) => holds(link, segment))) {
    element.setAttribute("d", arrowBetween(pixels[follower], pixels[follows]));
  }
}
