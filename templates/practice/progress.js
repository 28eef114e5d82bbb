// Each question's best marks, and which of its variants comes next.

const STORE = "fitsheet-practice";

const progress = {
  records: new Map(),
  kept: true,

  /** Read before every change too, or a second tab would undo the work of the first. */
  load() {
    if (!this.kept) return;
    try {
      this.records = new Map(JSON.parse(localStorage.getItem(STORE)));
    } catch {
      this.records = new Map();
    }
  },

  save() {
    try {
      localStorage.setItem(STORE, JSON.stringify([...this.records]));
    } catch {
      this.kept = false;
    }
  },

  get(id, what) {
    const value = this.records.get(id)?.[what];
    return Number.isInteger(value) && value > 0 ? value : 0;
  },

  set(id, what, value) {
    this.load();
    this.records.set(id, { ...this.records.get(id), [what]: value });
    this.save();
  },

  clear() {
    this.records.clear();
    this.save();
  },
};
