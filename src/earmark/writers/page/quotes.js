// The summary: a card for each chosen quote.

class Quotes {
  #cards = new Map();
  #current = null;

  /** `play(entry, byButton)` is called when the reader clicks a quote. */
  constructor(choice, { link, explain }, play) {
    Object.assign(this, { choice, link, explain, list: byId("quotes") });
    this.list.setAttribute("role", "list");
    this.blocks = new Blocks(this.list, choice.entries, (box, entries) => this.#draw(box, entries));
    choice.addEventListener("change", () => this.blocks.refresh());
    this.blocks.refresh();
    onItemClick(this.list, choice.entries, (entry, action) => {
      if (action === "pin") choice.judge(entry, choice.verdicts.has(entry) ? undefined : "pinned");
      else if (action === "drop") this.#drop(entry);
      else play(entry, action === "play");
    });
  }

  /** Mark the quote that is being heard, and bring it into view if `follow`. */
  mark(entry, follow) {
    if (entry === this.#current) return;
    this.#cards.get(this.#current)?.removeAttribute("aria-current");
    this.#current = entry;
    if (!entry) return;
    this.blocks.layOutAround(entry);
    this.#card(entry).setAttribute("aria-current", "true");
    if (follow) this.#card(entry).scrollIntoView({ block: "nearest" });
  }

  #drop(entry) {
    const { choice } = this;
    const [before, place] = [choice.verdicts.get(entry), choice.chosen.indexOf(entry)];
    const neighbour = choice.chosen[place + 1] ?? choice.chosen[place - 1];
    choice.judge(entry, "dropped");
    this.blocks.ensure(entry);
    // The button that had the focus is gone.
    (neighbour ? this.#card(neighbour).querySelector(".drop") : byId("reset")).focus({ preventScroll: true });
    toast("Quote dropped.", () => choice.judge(entry, before));
  }

  #draw(box, entries) {
    const chosen = entries.filter((entry) => this.choice.has(entry));
    const cards = chosen.map((entry) => this.#card(entry));
    // Cards that stay are left in place, which keeps the focus.
    for (const card of [...box.children]) if (!cards.includes(card)) card.remove();
    cards.forEach((card, number) => {
      if (box.children[number] !== card) box.insertBefore(card, box.children[number] ?? null);
      const pinned = String(this.choice.verdicts.has(chosen[number]));
      if (card.pin.getAttribute("aria-pressed") !== pinned) card.pin.setAttribute("aria-pressed", pinned);
    });
    box.style.containIntrinsicBlockSize = `auto ${cards.length * 6}rem`;
    box.hidden = !cards.length;
  }

  #card(entry) {
    if (!this.#cards.has(entry)) this.#cards.set(entry, this.#build(entry));
    return this.#cards.get(entry);
  }

  #build(entry) {
    const { pick } = entry;
    const card = fromTemplate("quote-template");
    const part = (name) => card.querySelector(`.${name}`);
    const name = pick.start === null ? `“${entry.quote.slice(0, 30)}”` : `the quote at ${clock(pick.start)}`;
    card.dataset.place = entry.place;
    card.pin = part("pin");
    for (const [button, verb] of Object.entries({ time: "Play", pin: "Pin", drop: "Drop" })) {
      part(button).setAttribute("aria-label", `${verb} ${name}`);
    }
    if (pick.start === null) part("time").remove();
    else part("time").lastChild.textContent = clock(pick.start);
    if (this.link && pick.start !== null) part("online").href = this.link.replace("{}", Math.floor(pick.start));
    else part("online").remove();
    if (this.explain && pick.reason) part("reason").textContent = `Why: ${pick.reason}`;
    else part("reason").remove();
    if (!pick.draft) part("draft").remove();
    showSpeaker(part("speaker"), pick.speaker && oneLine(pick.speaker), entry);
    showText(part("text"), entry.quote, entry.said?.words ?? [], null);
    card.classList.toggle("bare", !part("about").querySelector(":scope > :not(.icon)"));
    return card;
  }
}
