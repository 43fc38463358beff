// Playing quotes from the embedded sound or from the recording. Every time outside this file is the recording's.

/**
 * Sends "change" when it starts or stops, "move" as it plays, "unplayable" when it has nothing to play from,
 * and "overrun" when asked for a moment that the recording does not reach.
 */
class Player extends EventTarget {
  mode = null; // "quote" stops after one, "summary" goes on to the next, "free" plays straight on
  entry = null; // the quote being played
  time = null;
  state = "none"; // of the recording: "none", "loading", "ready" or "failed"
  #source = null; // an element, and what to add to its time to get the recording's
  #origin = 0;
  #timer = 0;

  constructor(choice, { recording, sound, padding }) {
    super();
    Object.assign(this, { choice, padding, recording: byId("recording"), sound: byId("sound") });
    this.cuts = sound?.cuts ?? [];
    if (sound) this.sound.src = mp3Address(sound.mp3);
    for (const media of [this.recording, this.sound]) {
      for (const type of ["play", "pause"]) media.addEventListener(type, () => this.#watch());
      media.addEventListener("ended", () => media === this.#source?.media && media.ended && this.#finish());
    }
    this.recording.addEventListener("loadedmetadata", () => {
      // Browsers keep a file's own time stamps, which need not begin at zero.
      this.#origin = this.recording.currentTime;
      this.#setState("ready");
    });
    this.recording.addEventListener("loadeddata", () => {
      // On a busy machine the first time stamp may not have been known until now.
      if (this.#source?.media !== this.recording) this.#origin = this.recording.currentTime;
    });
    this.recording.addEventListener("error", () => {
      this.#setState("failed");
      if (this.#source?.media === this.recording) this.stop();
    });
    if (recording) this.open(recording);
  }

  get playing() {
    return this.mode !== null && !this.#source.media.paused;
  }

  get hasRecording() {
    return this.state === "ready" || this.state === "loading";
  }

  get canPlay() {
    return this.hasRecording || this.cuts.length > 0;
  }

  get showsPicture() {
    return this.state === "ready" && this.recording.videoWidth > 0;
  }

  set speed(rate) {
    for (const media of [this.recording, this.sound]) media.defaultPlaybackRate = media.playbackRate = rate;
  }

  open(address) {
    this.stop();
    this.recording.src = address;
    this.#setState("loading");
  }

  playQuote(entry, mode = this.mode === "summary" && this.playing ? "summary" : "quote") {
    const source = this.#sourceOf(entry);
    if (!source) return this.#send("unplayable");
    this.#start(source, Math.max(entry.start - this.padding, source.start), mode, entry);
  }

  playSummary() {
    const first = this.#neighbour(1, -1);
    if (first) this.playQuote(first, "summary");
    else this.#send("unplayable");
  }

  /** Play on from `time`. With only the quotes' sound at hand, play the summary from there. */
  playFrom(time) {
    if (this.hasRecording) return this.#start(this.#whole, Math.max(time, 0), "free", null);
    const next = this.choice.chosen.find((entry) => entry.end > time && this.#sourceOf(entry));
    if (next) this.playQuote(next, "summary");
    else this.#send("unplayable");
  }

  /** Go to the next quote (1) or the previous one (-1). */
  skip(direction) {
    const reached = this.choice.entries.findLastIndex(({ start }) => start !== null && start <= (this.time ?? -1));
    const neighbour = this.#neighbour(direction, this.entry?.place ?? reached);
    if (neighbour) this.playQuote(neighbour, "summary");
  }

  toggle() {
    if (this.playing) this.#source.media.pause();
    else if (this.mode) this.#resume();
    else this.playSummary();
  }

  stop() {
    this.#source?.media.pause();
    this.mode = this.entry = null;
    this.#send("change");
  }

  get #whole() {
    return { media: this.recording, start: 0, end: Infinity, shift: -this.#origin };
  }

  /** The embedded sound comes first: it plays even where the browser has no decoder for the recording's. */
  #sourceOf(entry) {
    if (entry.start === null) return null;
    const cut = this.cuts.find(({ start, end }) => start <= entry.start + 0.01 && entry.start < end);
    if (cut && (entry.original || entry.end <= cut.end)) return { ...cut, media: this.sound, shift: cut.start - cut.at };
    return this.hasRecording ? this.#whole : null;
  }

  #neighbour(direction, place) {
    const fits = (entry) => (entry.place - place) * direction > 0 && this.#sourceOf(entry);
    return direction > 0 ? this.choice.chosen.find(fits) : this.choice.chosen.findLast(fits);
  }

  #start(source, time, mode, entry) {
    // A browser asked to play from beyond the end would begin again at the start.
    if (time - source.shift >= source.media.duration) {
      this.stop();
      return this.#send("overrun");
    }
    if (source.media !== this.#source?.media) this.#source?.media.pause();
    this.#source = source;
    Object.assign(this, { time, mode, entry });
    source.media.currentTime = time - source.shift;
    this.#resume();
    this.#send("change");
  }

  #resume() {
    // A refusal is either an interruption by the next click, or an error that the element reports itself.
    this.#source.media.play().catch(() => {});
  }

  /** "timeupdate" is too coarse to stop between two words, and animation frames stop in a background tab. */
  #watch() {
    clearInterval(this.#timer);
    if (this.playing) this.#timer = setInterval(() => this.#tick(), 25);
    this.#send("change");
  }

  #tick() {
    if (!this.playing) return;
    const { media, shift, end } = this.#source;
    if (media.seeking || !media.readyState) return;
    this.time = media.currentTime + shift;
    if (this.entry && this.time >= Math.min(this.entry.end + this.padding, end)) this.#finish();
    this.#send("move");
  }

  #finish() {
    const next = this.mode === "summary" && this.#neighbour(1, this.entry.place);
    if (!next) return this.stop();
    const { media, shift } = this.#sourceOf(next);
    const runsOn = media === this.#source.media && shift === this.#source.shift && !media.ended;
    if (!runsOn || next.start - this.padding > this.time) return this.playQuote(next, "summary");
    this.entry = next; // it has begun already, and a seek would repeat a word
    this.#send("change");
  }

  #setState(state) {
    this.state = state;
    this.#send("change");
  }

  #send(type) {
    this.dispatchEvent(new Event(type));
  }
}

function mp3Address(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
  return URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
}
