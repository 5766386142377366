// The operator's console. All text goes in through textContent, so nobody's words become markup.
const byId = (id) => document.getElementById(id);
const OPEN = ["waiting", "running", "asking", "paused"];
const MOST_LINES = 300;
let lastEvent = 0;
let lastQuestion = "";
let chosenFloor = null; // null follows the robot
let refreshing = null;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function addLine(text, className) {
  const log = byId("log");
  log.append(element("li", text, { className }));
  if (log.children.length > MOST_LINES) log.firstChild.remove();
  log.scrollTop = log.scrollHeight;
}

async function request(path, options = {}) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.token ?? ""}` };
  const response = await fetch(path, { headers, ...options });
  byId("login").hidden = response.status !== 401;
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

async function post(path, body = {}) {
  try {
    await request(path, { method: "POST", body: JSON.stringify(body) });
    return true;
  } catch (error) {
    addLine(`${path === "stop" ? "NOT STOPPED" : "Not sent"}: ${error.message}`, "error");
    return false;
  }
}

const say = (text, speaker = byId("speaker").value) => post("say", { text, speaker: speaker || null });

function showEvent(event) {
  if (event.said) addLine(event.speaker ? `${event.speaker}: ${event.said}` : event.said, "said");
  if (event.status === "running" && event.reading) addLine(event.reading, "reading");
  for (const text of [...event.changes, ...event.step_texts]) addLine(text, "step");
  // Every step of other work repeats a question that is still open.
  const isRepeat = event.message === "Under way." || (event.status === "question" && event.message === lastQuestion);
  lastQuestion = event.status === "question" ? event.message : "";
  if (event.said || !isRepeat) addLine(event.message, event.status);
  if (event.said || (event.options.length && !isRepeat)) {
    const asked = event.speaker ?? event.jobs.find((job) => job.state === "asking")?.speaker;
    const answer = (id) => say(id, asked === "me" ? null : asked).then(() => byId("text").focus());
    const buttons = event.options.map(({ id, text }) => element("button", text, { onclick: () => answer(id) }));
    byId("options").replaceChildren(...buttons);
  }
}

// Rebuilt only when its data changes, so that the keyboard's focus stays where it is.
function fill(id, data, row) {
  const key = JSON.stringify(data);
  if (byId(id).dataset.key === key) return;
  byId(id).dataset.key = key;
  byId(id).replaceChildren(...data.map(row));
}

function jobRow(job) {
  const row = element("li", "", { className: job.state });
  const details = [job.speaker, job.time, ...(job.priority === "urgent" ? ["urgent"] : [])].join(", ");
  row.append(element("b", job.state), element("span", `${job.id}. ${job.text} (${details})`, { title: job.message }));
  if (OPEN.includes(job.state)) {
    const onclick = () => post(`jobs/${job.id}/cancel`);
    row.append(element("button", "Cancel", { onclick, ariaLabel: `Cancel job ${job.id}` }));
  }
  return row;
}

function floorButton([floor, isShown, hasRobot]) {
  const onclick = () => {
    chosenFloor = hasRobot ? null : floor;
    refresh();
  };
  return element("button", `Floor ${floor}${hasRobot ? " (robot)" : ""}`, { onclick, ariaPressed: `${isShown}` });
}

async function showState() {
  const state = await (await request("state")).json();
  const doing = state.is_stopped ? "Stopped" : state.jobs.some((job) => job.state === "running") ? "Working" : "Idle";
  const shown = chosenFloor ?? state.floor;
  byId("name").textContent = state.name;
  byId("state").textContent = state.battery === null ? doing : `${doing}, battery ${Math.round(state.battery)}%`;
  byId("resume").hidden = !state.is_stopped && !state.jobs.some((job) => job.state === "paused");
  fill("jobs", state.jobs.toReversed(), jobRow);
  fill("rules", state.rules, (rule) => element("li", rule));
  fill("floors", state.floors.map((floor) => [floor, floor === shown, floor === state.floor]), floorButton);
  fill("speaker", ["", ...state.people.filter((name) => name !== "me")], (value) =>
    element("option", value || "me", { value, selected: value === sessionStorage.speaker }),
  );
  const picture = await (await request(`map?floor=${encodeURIComponent(shown)}`)).blob();
  URL.revokeObjectURL(byId("map").src);
  byId("map").src = URL.createObjectURL(picture);
}

// One request at a time, and one more if anything happened meanwhile.
async function refresh() {
  if (refreshing) return void (refreshing.again = true);
  refreshing = { again: true };
  try {
    while (refreshing.again) {
      refreshing.again = false;
      await showState();
    }
  } finally {
    refreshing = null;
  }
}

// EventSource cannot send the token, so the stream is read with fetch.
async function listen() {
  const reader = (await request(`events?after=${lastEvent}`)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data: "))) {
      const event = JSON.parse(line.slice("data: ".length));
      lastEvent = event.id;
      showEvent(event);
    }
    refresh().catch(console.warn);
  }
}

byId("stop").onclick = () => post("stop");
byId("resume").onclick = () => post("resume");
byId("speaker").onchange = () => (sessionStorage.speaker = byId("speaker").value);
document.onkeydown = (event) => void (event.key === "Escape" && post("stop"));
byId("turn").onsubmit = async (event) => {
  event.preventDefault();
  const text = byId("text").value.trim();
  byId("text").value = "";
  if (text && !(await say(text))) byId("text").value ||= text;
};
byId("login").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.token = byId("token").value;
};

while (true) {
  await listen().catch(console.warn);
  byId("state").textContent = "Not connected";
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
