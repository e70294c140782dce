// Shared with other tabs and kept across reloads where the browser allows it, and in memory in any case.
export class Memory {
  constructor(prefix) {
    this.prefix = `minijudge:${prefix}:`;
    this.values = new Map();
  }

  get(key) {
    try {
      return this.values.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  // Returns whether it will outlast the page.
  set(key, value) {
    this.values.set(key, value);
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  keys() {
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return own.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  remove(key) {
    this.values.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
    } catch {}
  }

  clear() {
    this.values.clear();
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(this.prefix)) localStorage.removeItem(key);
    } catch {}
  }
}
