import { checkMmfSize } from '../core/formats/mmf/mmf-size.js';
import { writeMmf } from '../core/formats/mmf/mmf-writer.js';
import { boundingBox, sphereAround, type Box, type Sphere } from '../core/geometry/bounds.js';
import { triangleCount, vertexCount, type Mesh } from '../core/geometry/mesh.js';
import { add, type Vec3 } from '../core/geometry/vector.js';
import { buildVertexHierarchy } from '../core/refine/build-hierarchy.js';
import type { Goal } from '../core/refine/criteria.js';
import { Batches } from '../core/refine/draw/batches.js';
import { withMipmaps, type GpuBatch } from '../core/refine/draw/mipmaps.js';
import { previewTriangles } from '../core/refine/draw/preview.js';
import type { BufferUpdate } from '../core/refine/draw/triangle-buffer.js';
import { measurePaths } from '../core/refine/explain/camera-paths.js';
import type { Measurements } from '../core/refine/explain/measurements.js';
import type { VertexHierarchy } from '../core/refine/hierarchy.js';
import { findWinding } from '../core/refine/hierarchy/winding.js';
import { refinePreset, type RefinableMesh } from '../core/refine/explain/presets.js';
import { Refinement, type Report, type ReportOptions } from '../core/refine/refinement.js';
import { simplify } from '../core/refine/simplify.js';
import { faceLists } from '../core/refine/simplify/replay.js';
import { checkRefinable, type Sequence } from '../core/refine/simplify/sequence.js';
import { centerOnSurface } from '../core/refine/simplify/centering.js';
import { markTransferable } from '../core/threads/protocol.js';
import type { Work } from '../core/work.js';

export interface NamedMesh extends RefinableMesh {
  name: string;
}

/** What it takes to draw a model's triangles. */
export interface ModelInfo {
  origin: Vec3;
  /** In the file's coordinates. */
  box: Box;
  up: Mesh['up'];
  isInsideOut: boolean;
  batches: GpuBatch[];
  vertices: number;
  triangles: number;
  hasSequence: boolean;
}

export interface HierarchyInfo {
  /** Round all nodes, since coarse ones may lie outside the box. */
  content: Sphere;
  contractions: number;
  roots: number;
  height: number;
}

function boxInFile(positions: Float32Array, origin: Vec3): Box {
  const { min, max } = boundingBox(positions);
  return { min: add(min, origin), max: add(max, origin) };
}

/** The steps from a mesh to a refinement. The page holds a handle to each result. */
export class RefineService {
  *preset(name: string): Work<NamedMesh> {
    return { name, ...(yield* refinePreset(name)) };
  }

  open(model: NamedMesh): NamedMesh {
    checkRefinable(model.name, model.mesh);
    return model;
  }

  *preview({ mesh, sequence }: NamedMesh): Work<ModelInfo & { updates: BufferUpdate[] }> {
    const { origin, positions } = centerOnSurface(mesh);
    const batches = new Batches(mesh);
    return {
      origin,
      box: boxInFile(positions, origin),
      up: mesh.up,
      isInsideOut: findWinding(positions, mesh.triangles).isInsideOut,
      updates: yield* previewTriangles(mesh, positions, batches),
      batches: yield* withMipmaps(batches.list),
      vertices: vertexCount(mesh),
      triangles: triangleCount(mesh),
      hasSequence: !!sequence,
    };
  }

  *contractions({ name, mesh, sequence }: NamedMesh): Work<Sequence> {
    return sequence ?? (yield* simplify(mesh, name));
  }

  build({ name, mesh }: NamedMesh, sequence: Sequence): Work<VertexHierarchy> {
    return buildVertexHierarchy(mesh, sequence, name);
  }

  describe({ positions, origin, nodeCount, leafCount, roots, height }: VertexHierarchy): HierarchyInfo {
    const content = sphereAround(boxInFile(positions, origin));
    return { content, contractions: nodeCount - leafCount, roots: roots.length, height };
  }

  copy(hierarchy: VertexHierarchy): VertexHierarchy {
    return hierarchy;
  }

  refine({ mesh }: NamedMesh, hierarchy: VertexHierarchy): Refinement {
    return new Refinement(hierarchy, new Batches(mesh));
  }

  /** A whole mesh for a goal, from a front of its own. */
  *snapshot(model: NamedMesh, hierarchy: VertexHierarchy, goal: Goal, options: ReportOptions): Work<Report> {
    const refinement = this.refine(model, hierarchy);
    yield* refinement.place(goal);
    return yield* refinement.report(options);
  }

  measure(hierarchy: VertexHierarchy, goal: Goal): Work<Measurements> {
    return measurePaths(hierarchy, goal);
  }

  *write({ name, mesh }: NamedMesh, sequence: Sequence): Work<Uint8Array<ArrayBuffer>[]> {
    checkMmfSize(name, mesh);
    const lists = yield* faceLists(mesh, sequence);
    return markTransferable(yield* writeMmf(mesh, { ...sequence, ...lists }, name));
  }
}
