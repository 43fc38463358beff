// The whole recording as bars of importance over a band of speakers. Without times, its axis is words.

const BAR = 4; // pixels from one bar to the next
const TICK_STEPS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18000, 36000]; // seconds

class Timeline {
  found = new Set(); // the entries that match the search
  #position = 0;

  /** `go(entry, position)` is called when the reader picks a place. */
  constructor(choice, duration, go) {
    Object.assign(this, { choice, go, box: byId("timeline"), timed: duration > 0 });
    this.canvas = this.box.querySelector("canvas");
    this.spans = layOut(choice.entries, this.timed);
    this.length = this.spans.reduce((last, span) => Math.max(last, span.end), duration) || 1;
    this.box.setAttribute("aria-valuemax", Math.ceil(this.length));
    this.#announce(0);
    new ResizeObserver(() => this.draw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    choice.addEventListener("change", () => this.draw());
    this.box.addEventListener("click", (event) => this.#jump(this.#under(event)));
    this.box.addEventListener("keydown", (event) => this.#onKey(event));
    this.box.addEventListener("pointermove", (event) => this.#hint(event));
    this.box.addEventListener("pointerleave", () => (byId("hint").hidden = true));
  }

  /** The entry that was last begun at `position`. */
  entryAt(position) {
    return (this.spans.findLast((span) => span.start <= position) ?? this.spans[0])?.entry;
  }

  moveTo(position) {
    this.#position = position;
    byId("playhead").hidden = false;
    byId("playhead").style.left = `${(100 * Math.min(position, this.length)) / this.length}%`;
    // A screen reader would read out every second of a focused slider.
    if (document.activeElement !== this.box) this.#announce(position);
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.box;
    if (!width) return;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = this.canvas.getContext("2d");
    const style = getComputedStyle(this.box);
    const paint = (colour, ...rectangle) => {
      context.fillStyle = style.getPropertyValue(colour);
      context.fillRect(...rectangle);
    };
    context.scale(devicePixelRatio, devicePixelRatio);
    const bins = this.#bins(Math.floor(width / BAR));
    const [step, floor] = [width / bins.length, height - (this.timed ? 22 : 8)];
    const tallest = Math.max(...bins.map((bin) => bin.weight), 1e-9);
    bins.forEach(({ weight, chosen, voices, found }, number) => {
      const x = Math.round(number * step);
      const bar = Math.max(((floor - 5) * weight) / tallest, voices.size ? 2 : 1);
      const kept = chosen && Math.max((bar * chosen) / weight, 2);
      paint("--bar", x, floor - bar, BAR - 1, bar);
      paint("--accent-bar", x, floor - kept, BAR - 1, kept);
      if (found) paint("--found", x, 0, BAR - 1, 3);
      const [voice] = [...voices].sort((a, b) => b[1] - a[1])[0] ?? [null];
      if (voice !== null) paint(`--speaker-${voice % SPEAKER_COLOURS}`, x, floor + 2, Math.round((number + 1) * step) - x, 4);
    });
    if (this.timed) this.#drawAxis(context, style, width, height);
  }

  #bins(count) {
    const bins = Array.from({ length: count }, () => ({ weight: 0, chosen: 0, voices: new Map(), found: false }));
    for (const { entry, start, end, importance } of this.spans) {
      const [from, to] = [(start * count) / this.length, (end * count) / this.length];
      const voice = entry.pick.speaker ? entry.voice : null;
      for (let number = Math.floor(from); number < Math.min(to, count); number++) {
        const [bin, overlap] = [bins[number], Math.min(to, number + 1) - Math.max(from, number)];
        bin.weight += overlap * importance;
        if (this.choice.has(entry)) bin.chosen += overlap * importance;
        bin.voices.set(voice, (bin.voices.get(voice) ?? 0) + overlap);
        bin.found ||= this.found.has(entry);
      }
    }
    return bins;
  }

  #drawAxis(context, style, width, height) {
    const step = TICK_STEPS.find((seconds) => (seconds * width) / this.length > 80) ?? this.length / 4;
    context.font = `11px ${style.fontFamily}`;
    context.fillStyle = style.getPropertyValue("--muted");
    for (let time = 0; (time * width) / this.length < width - 24; time += step) {
      context.textAlign = time ? "center" : "left";
      context.fillText(clock(time), (time * width) / this.length, height - 2);
    }
  }

  #under(event) {
    const { left, width } = this.box.getBoundingClientRect();
    return clamp((event.clientX - left) / width, 0, 1) * this.length;
  }

  #jump(position) {
    this.moveTo(position);
    this.#announce(position);
    this.go(this.entryAt(position), position);
  }

  #announce(position) {
    this.box.setAttribute("aria-valuenow", Math.floor(position));
    this.box.setAttribute("aria-valuetext", this.timed ? clock(position) : `word ${Math.floor(position) + 1}`);
  }

  #onKey(event) {
    const [small, large] = [this.timed ? 5 : 20, this.length / 10];
    const steps = { ArrowLeft: -small, ArrowDown: -small, ArrowRight: small, ArrowUp: small };
    const step = { ...steps, PageDown: -large, PageUp: large, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    this.#jump(clamp(this.#position + step, 0, this.length));
  }

  #hint(event) {
    const [position, hint] = [this.#under(event), byId("hint")];
    const entry = this.entryAt(position);
    hint.hidden = !entry || event.pointerType === "touch";
    if (hint.hidden) return;
    hint.textContent = asText(entry);
    const middle = (position / this.length) * this.box.clientWidth;
    hint.style.left = `${clamp(middle - hint.offsetWidth / 2, 0, this.box.clientWidth - hint.offsetWidth)}px`;
  }
}

/** Each entry's place on the axis. Methods score on scales of their own, so importance is drawn from the rank. */
function layOut(entries, timed) {
  const scores = entries.map((entry) => entry.score).sort((a, b) => a - b);
  const ranks = new Map(scores.map((score, rank) => [score, rank + 1]).reverse());
  let words = 0;
  return entries
    .filter((entry) => !timed || entry.start !== null)
    .map((entry) => ({
      entry,
      start: timed ? entry.start : words,
      end: timed ? entry.end : (words += entry.size),
      importance: entry.said ? 0.05 + (ranks.get(entry.score) / scores.length) ** 3 : 1,
    }))
    .sort((a, b) => a.start - b.start);
}
