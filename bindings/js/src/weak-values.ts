/** A map that does not keep its values from the collector. */
export class WeakValues<Key, Value extends object> {
  readonly #references = new Map<Key, WeakRef<Value>>();
  readonly #collector = new FinalizationRegistry<Key>((key) => {
    if (!this.get(key)) this.#references.delete(key);
  });

  get(key: Key): Value | undefined {
    return this.#references.get(key)?.deref();
  }

  set(key: Key, value: Value): Value {
    this.#references.set(key, new WeakRef(value));
    this.#collector.register(value, key);
    return value;
  }
}
