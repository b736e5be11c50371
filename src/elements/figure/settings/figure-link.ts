import type { ReactiveController } from 'lit';
import type { CameraRig } from '../camera/camera-rig.js';
import { findNearest } from '../deck.js';
import { prefersReducedMotion, type FigureHost } from '../host.js';
import type { SettingStore } from './setting-store.js';
import { attributeName, hasWord } from './settings.js';
import type { SourceController } from '../input-files/source.js';
import type { Status } from '../status.js';
import type { VisibilityController } from '../visibility.js';

export interface LinkParts {
  settings: SettingStore;
  source: SourceController;
  status: Status;
  visibility: VisibilityController;
  /** The first is the one that is shared. */
  rigs: CameraRig[];
}

const connected = new Map<Element, FigureLink>();

/** `camera-from` and `link`: figures that name one another, directly or not, share a camera and other settings. */
export class FigureLink implements ReactiveController {
  readonly #host: FigureHost;
  readonly #parts: LinkParts;
  /** The figure that `camera-from` names. It is kept if that leaves the page. */
  #named: FigureLink | undefined;
  /** What was last shared with the named figure. */
  #shared: string[] = [];

  constructor(host: FigureHost, parts: LinkParts) {
    this.#host = host;
    this.#parts = parts;
    host.addController(this);
    parts.settings.listen(({ name, previous }) => {
      if (Object.is(previous, parts.settings.values[name])) return;
      for (const other of this.#neighbors()) if (this.#shares(name, other)) other.#adopt(name, this);
    });
  }

  /** The linked figures that are the same element with the same source, itself included. */
  get twins(): FigureHost[] {
    return this.#reach().flatMap((link) => (this.#isTwin(link) ? link.#host : []));
  }

  /** Runs a change of settings, and eases the cameras of all that share this one's to where it leaves them. */
  easeThrough(change: () => void): void {
    const { choice } = this.#parts.source;
    const flights = this.#reach((link, other) => link.#shares('camera', other))
      .map((link) => link.#parts)
      .filter(({ visibility }) => visibility.inView && !prefersReducedMotion())
      .flatMap(({ rigs, visibility }) => rigs.map((rig) => rig.planFlight(visibility.size)));
    change();
    // There is no way from a view of one model to a view of another.
    if (this.#parts.source.choice === choice) for (const start of flights) start();
  }

  hostConnected(): void {
    connected.set(this.#host, this);
    this.#refreshAll();
  }

  hostDisconnected(): void {
    connected.delete(this.#host);
    this.#refreshAll();
  }

  hostUpdate(): void {
    this.refresh();
  }

  /** Followers are framed like their leader, and a model of the user's may part the two. */
  modelChanged(): void {
    for (const link of this.#reach()) {
      link.refresh();
      link.#host.changed();
    }
  }

  /** Looks up the figure that `camera-from` names, and takes on what the two share. */
  refresh(): void {
    const { settings, status } = this.#parts;
    const [rig] = this.#parts.rigs;
    const id = this.#host.cameraFrom.replace(/^#/, '');
    const element = id ? findNearest(this.#host, id) : null;
    const named = element ? connected.get(element) : undefined;
    // A tag with a hyphen may be a figure whose script has yet to run, and a lost leader is no mistake.
    const isMistaken =
      id && !element?.localName.includes('-') && !this.#named && document.readyState !== 'loading';
    status.setError(
      this,
      isMistaken && this.#host.isConnected ? settings.complaint('cameraFrom', id) : undefined,
    );

    if (named && named !== this.#named) [this.#named, this.#shared] = [named, []];
    if (!id) this.#named = undefined;
    if (this.#named) this.#join(this.#named);
    const leader = this.#leader();
    const leaderRig = leader === this ? undefined : leader.#parts.rigs[0];
    if (leaderRig === rig.leader) return;
    rig.leader = leaderRig;
    this.#host.changed();
  }

  /** A newly shared setting takes the named figure's value, unless that is only the default. */
  #join(named: FigureLink): void {
    const before = this.#shared;
    this.#shared = Object.keys(this.#parts.settings.declared).filter((name) => this.#shares(name, named));
    const { declared, values } = named.#parts.settings;
    for (const name of this.#shared.filter((each) => !before.includes(each))) {
      if (values[name] === declared[name].default) named.#adopt(name, this);
      else this.#adopt(name, named);
    }
  }

  #shares(name: string, other: FigureLink): boolean {
    if (name === 'camera') return !this.#isPartedFrom(other);
    const isListed = [this, other].some((link) => hasWord(link.#host.link, attributeName(name)));
    return isListed && name in other.#parts.settings.declared;
  }

  /** One camera suits two models only if the page chose them both. */
  #isPartedFrom(other: FigureLink): boolean {
    return [this, other].some((link) => link.#parts.source.viewed.byUser) && !this.#isTwin(other);
  }

  #isTwin(other: FigureLink): boolean {
    return (
      this.#host.localName === other.#host.localName && this.#parts.source.showsSameAs(other.#parts.source)
    );
  }

  #adopt(name: string, from: FigureLink): void {
    const { settings, rigs } = this.#parts;
    const value = from.#parts.settings.values[name];
    if (Object.is(value, settings.values[name])) return;
    if (name === 'camera') rigs[0].drive(value as string);
    else if (settings.accepts(name, value)) settings.assign(name, value);
  }

  #refreshAll(): void {
    for (const link of connected.values()) if (link.#host.cameraFrom) link.#host.requestUpdate();
  }

  #neighbors(): FigureLink[] {
    return [...connected.values()].filter((other) => other === this.#named || other.#named === this);
  }

  /** This figure, and all that are linked to it through others. */
  #reach(mayCross: (link: FigureLink, other: FigureLink) => boolean = () => true): FigureLink[] {
    const reached = new Set<FigureLink>([this]);
    for (const link of reached)
      for (const other of link.#neighbors()) if (mayCross(link, other)) reached.add(other);
    return [...reached];
  }

  /** The end of the chain of `camera-from`, or where it closes on itself or is parted. */
  #leader(seen = new Set<FigureLink>()): FigureLink {
    const named = this.#named;
    return !named || seen.has(this) || this.#isPartedFrom(named) ? this : named.#leader(seen.add(this));
  }
}
