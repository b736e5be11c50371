/** Edits that are kept in the browser. IndexedDB, because one imported mesh can outgrow local storage. */
import { hash32 } from '../../../core/random.js';
import type { SettingValue } from '../../figure/settings/settings.js';

export type DocumentName = 'poses' | 'animation';

/** The stored form of one version. Users hold records of this shape, so fields may only be added. */
export interface Draft {
  /** The page's address, the element, and the name of the document, parted by spaces. */
  scope: string;
  /** New with each change of the text, so that a tab replaces only what it has seen, and never another tab's work. */
  revision: string;
  /** A fingerprint of the author's version that the edits were made to. */
  source: string;
  /** The edited document, in its own file format. Empty while it is still the author's. */
  text: string;
  savedAt: number;
  /** Those that the user has changed, by property name. */
  settings?: Record<string, SettingValue>;
  /** Another version took its place, so a reload does not bring it back. */
  isReplaced?: boolean;
  /** It was offered, and the user opened or declined it. */
  isAnswered?: boolean;
}

const STORE = 'drafts';

const outcome = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let opening: Promise<IDBDatabase> | undefined;

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open('cgfigs-morph-editor');
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: ['scope', 'revision'] });
  const database = await outcome(request);
  // Clearing the site's data closes the connection.
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = undefined;
  };
  return database;
}

/** Rejects wherever storage is blocked. */
const storeFor = async (mode: IDBTransactionMode): Promise<IDBObjectStore> =>
  (await (opening ??= open())).transaction(STORE, mode).objectStore(STORE);

/** The keys are filtered first, since the drafts of a site's other pages may be large. */
export async function draftsOf(element: Element): Promise<Draft[]> {
  const store = await storeFor('readonly');
  const keys = (await outcome(store.getAllKeys())) as [scope: string, revision: string][];
  const own = keys.filter(([scope]) => belongsTo(scope, element));
  return Promise.all(own.map((key) => outcome<Draft>(store.get(key))));
}

/** Drops some drafts and keeps others, all or nothing. Rejects where storage is full, too. */
export async function replaceDrafts(old: readonly Draft[], kept: readonly Draft[]): Promise<unknown> {
  const store = await storeFor('readwrite');
  for (const { scope, revision } of old) store.delete([scope, revision]);
  for (const draft of kept) store.put(draft);
  const { transaction } = store;
  // At once, so that the write survives a reload that comes straight after it.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Unlike `randomUUID`, this works on plain http pages too. */
export const newRevision = (): string => crypto.getRandomValues(new Uint32Array(4)).join();

/** An element without an id is known by its place among its kind, within whichever component holds it. */
function nameOf(element: Element): string {
  const root = element.getRootNode() as ParentNode;
  const own = element.id
    ? `#${element.id}`
    : [...root.querySelectorAll(`${element.localName}:not([id])`)].indexOf(element);
  return root instanceof ShadowRoot ? `${root.host.localName} ${nameOf(root.host)} ${own}` : String(own);
}

export const scopeOf = (element: Element, name: DocumentName): string =>
  [location.origin + location.pathname + location.search, nameOf(element), name].join(' ');

export const documentNameOf = (scope: string): DocumentName => scope.split(' ').at(-1) as DocumentName;

const withoutQuery = (scope: string): string => scope.replace(/^([^?\s]*)\?\S*/, '$1');

/** Whether a scope is this element's on this page, whatever the query string and the mode. */
export const belongsTo = (scope: string, element: Element): boolean =>
  withoutQuery(scope) === withoutQuery(scopeOf(element, documentNameOf(scope)));

export function fingerprint(text: string): string {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = hash32(hash + text.charCodeAt(at));
  return `${text.length}:${hash}`;
}
