const PREFIX = "caprolog.";

/** Web storage, which a browser may refuse or have no room in, and others may have written to. */
class Store {
  constructor(private readonly name: "localStorage" | "sessionStorage") {}

  read(key: string): unknown {
    return this.#attempt((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? "null"));
  }

  /** Tells whether the value was kept. */
  write(key: string, value: unknown): boolean {
    const isKept = this.#attempt((storage) => {
      storage.setItem(PREFIX + key, JSON.stringify(value));
      return true;
    });
    return isKept ?? false;
  }

  remove(key: string): void {
    this.#attempt((storage) => storage.removeItem(PREFIX + key));
  }

  keys(): string[] {
    const all = this.#attempt((storage) => Object.keys(storage)) ?? [];
    return all.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  }

  #attempt<T>(action: (storage: Storage) => T): T | undefined {
    try {
      return action(window[this.name]);
    } catch {
      return undefined;
    }
  }
}

export const browserStore = new Store("localStorage");
export const tabStore = new Store("sessionStorage");
