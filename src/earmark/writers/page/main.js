// Puts the parts together.

const data = JSON.parse(byId("data").textContent);
const { summary } = data;
const entries = readEntries(data);
const timed = entries.some((entry) => entry.start !== null);
const lastEnd = entries.reduce((last, { said }) => Math.max(last, said?.end ?? 0), 0);
const duration = summary.duration || lastEnd;

const choice = new Choice(entries, data.spare);
const player = new Player(choice, timed ? data : {});
const quotes = new Quotes(choice, data, (entry, byButton) => {
  if (player.entry === entry) player.toggle();
  else if (player.canPlay || byButton) player.playQuote(entry);
  transcript?.point(entry);
});
const timeline = new Timeline(choice, timed ? duration || entries.at(-1).end : 0, (entry, position) => {
  if (player.canPlay) player.playFrom(position);
  if (transcript) transcript.point(entry);
  else if (!player.canPlay) quotes.mark(entry, true);
});
const transcript =
  summary.transcript &&
  new Transcript(
    choice,
    (entry, byButton) => {
      if (entry.start === null) return;
      if (player.hasRecording) player.playFrom(entry.start - data.padding);
      else if (player.canPlay || byButton) player.playQuote(entry);
    },
    (found) => Object.assign(timeline, { found }).draw(),
  );

function showSpeakers() {
  const [sizes, voices] = [[], new Map()];
  for (const entry of entries.filter(({ pick }) => pick.speaker)) {
    sizes[entry.voice] = (sizes[entry.voice] ?? 0) + entry.size;
    voices.set(entry.voice, entry);
  }
  const total = sum(sizes, (size) => size) || 1;
  const loudest = [...voices.values()].sort((a, b) => sizes[b.voice] - sizes[a.voice]);
  for (const entry of loudest.slice(0, SPEAKER_COLOURS)) {
    const label = element("span", { className: "speaker" });
    showSpeaker(label, oneLine(entry.pick.speaker), entry);
    const part = transcript ? ` (${Math.round((100 * sizes[entry.voice]) / total)}%)` : "";
    byId("speakers").append(element("li", {}, label, part));
  }
  if (voices.size > SPEAKER_COLOURS) byId("speakers").append(element("li", {}, `and ${voices.size - SPEAKER_COLOURS} more`));
}

function connectLength() {
  const [slider, stops] = [byId("length"), choice.stops];
  const show = () => {
    const facts = describe(choice.chosen, summary, duration);
    byId("facts").textContent = facts;
    byId("count").textContent = counted(choice.chosen.length, "quote");
    slider.value = stops.indexOf(choice.count);
    slider.setAttribute("aria-valuetext", facts);
    byId("reset").disabled = !choice.edited;
    byId("no-quotes").hidden = choice.chosen.length > 0;
  };
  Object.assign(slider, { max: stops.length - 1, disabled: stops.length < 2 });
  slider.addEventListener("input", () => choice.resize(stops[slider.value]));
  byId("reset").addEventListener("click", () => {
    choice.reset();
    slider.focus();
  });
  choice.addEventListener("change", show);
  show();
}

async function copy() {
  const text = [`${data.title}: ${byId("facts").textContent}`, "", ...choice.chosen.map(asText), ""].join("\n");
  try {
    await navigator.clipboard.writeText(text);
    toast("Summary copied.");
  } catch {
    getSelection().selectAllChildren(byId("quotes"));
    toast("This browser does not let the page copy. The quotes are selected: copy them by hand.");
  }
}

function save() {
  const json = JSON.stringify({ ...summary, picks: choice.chosen.map((entry) => entry.pick) }, null, 1);
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  const download = `${data.title.replace(/\.\w+$/, "")}.summary.json`;
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast("Saving. earmark render turns that file into a reel or any other output.");
}

/** Offer the file picker. A page with sound of its own does so only when the reader asks for more. */
function showMissing(asked) {
  const needed = timed && !player.hasRecording && (asked || (player.state === "failed" && !data.sound));
  byId("missing").hidden = !needed;
  if (!needed) return;
  const unfit = "if this browser cannot play its format, make the page again with --embed-audio.";
  let text = "Choose the recording to hear the quotes. It stays on this computer.";
  if (player.state === "failed") text = `The recording could not be played. If it has moved, choose it; ${unfit}`;
  if (data.sound) text = "This page holds the sound of its original quotes only. Choose the recording to hear the rest.";
  byId("missing-text").textContent = text;
  if (asked) toast("There is no recording to play that from.");
}

function showPlayer() {
  const showIcon = (id, pause) => byId(id).querySelector("use").setAttribute("href", pause ? "#icon-pause" : "#icon-play");
  let label = player.canPlay ? "Play summary" : "Add recording…";
  if (player.mode === "summary") label = player.playing ? "Pause" : "Resume";
  byId("play").lastChild.textContent = label;
  byId("toggle").setAttribute("aria-label", player.playing ? "Pause" : "Play");
  showIcon("play", label === "Pause");
  showIcon("toggle", player.playing);
  for (const id of ["previous", "toggle", "next", "speed"]) byId(id).disabled = !player.canPlay;
  byId("recording").hidden = !player.showsPicture;
  document.body.classList.toggle("has-side", Boolean(transcript) || player.showsPicture);
  document.body.classList.toggle("playing", player.playing);
  document.body.classList.toggle("audible", player.canPlay);
  if (player.hasRecording || byId("missing").hidden) showMissing(false);
  showPosition();
}

function showPosition() {
  const heard = player.mode ? (player.entry ?? timeline.entryAt(player.time + data.padding)) : null;
  const time = clock(player.time ?? 0);
  if (byId("elapsed").textContent !== time) byId("elapsed").textContent = time;
  if (player.time !== null) timeline.moveTo(player.time);
  quotes.mark(choice.has(heard) ? heard : null, player.mode === "summary");
  transcript?.follow(heard);
}

function connectPlayer() {
  const picker = byId("picker");
  player.addEventListener("change", showPlayer);
  player.addEventListener("move", showPosition);
  player.addEventListener("unplayable", () => choice.chosen.length && showMissing(true));
  player.addEventListener("overrun", () => {
    byId("missing-text").textContent = "The recording ends before that moment. If it is the wrong file, choose another.";
    byId("missing").hidden = false;
    toast("The recording ends before that moment.");
  });
  byId("play").addEventListener("click", () => {
    if (!player.canPlay) picker.click();
    else if (player.mode === "summary") player.toggle();
    else player.playSummary();
  });
  for (const id of ["toggle", "recording"]) byId(id).addEventListener("click", () => player.toggle());
  byId("previous").addEventListener("click", () => player.skip(-1));
  byId("next").addEventListener("click", () => player.skip(1));
  byId("speed").addEventListener("change", ({ target }) => (player.speed = Number(target.value)));
  byId("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => picker.files.length && player.open(URL.createObjectURL(picker.files[0])));
  showPlayer();
}

function onShortcut(event) {
  const busy = event.target.closest(event.key === " " ? "button, select, #search" : "#search");
  const action = {
    " ": player.canPlay && (() => player.toggle()),
    "[": () => player.skip(-1),
    "]": () => player.skip(1),
    "/": transcript && (() => byId("search").focus()),
  }[event.key];
  if (!action || busy || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

byId("tools").hidden = false;
byId("transcript").hidden = byId("to-transcript").hidden = !transcript;
byId("transport").hidden = !timed;
byId("untimed").hidden = timed;
byId("total").textContent = ` / ${clock(timeline.length)}`;
byId("dock").hidden = !timed && !transcript;
byId("copy").addEventListener("click", copy);
byId("save").addEventListener("click", save);
document.addEventListener("keydown", onShortcut);
showSpeakers();
connectLength();
connectPlayer();
