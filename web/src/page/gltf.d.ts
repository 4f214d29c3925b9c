// The parts of glTF's JSON that the page reads.

export interface Gltf {
  scene?: number;
  scenes?: { nodes?: number[] }[];
  nodes?: GltfNode[];
  meshes?: Mesh[];
  materials?: Material[];
  textures?: Texture[];
  images?: { name?: string; mimeType?: string; bufferView?: number }[];
  skins?: { joints: number[]; inverseBindMatrices?: number }[];
  animations?: Animation[];
  accessors?: Accessor[];
  bufferViews?: { byteOffset?: number; byteLength: number; extensions?: Record<string, { byteLength?: number }> }[];
  extensions?: { KHR_materials_variants?: { variants: { name: string }[] } };
  extensionsUsed?: string[];
  extensionsRequired?: string[];
}

export interface GltfNode {
  name?: string;
  children?: number[];
  mesh?: number;
  skin?: number;
  camera?: number;
  extensions?: { KHR_lights_punctual?: object };
}

export interface Mesh {
  name?: string;
  primitives: Primitive[];
}

export interface Primitive {
  attributes: Record<string, number>;
  indices?: number;
  material?: number;
  mode?: number;
  targets?: Record<string, number>[];
  extensions?: { KHR_draco_mesh_compression?: { bufferView: number } };
}

export interface Material {
  name?: string;
  alphaMode?: string;
  doubleSided?: boolean;
  pbrMetallicRoughness?: { baseColorFactor?: number[]; metallicFactor?: number; roughnessFactor?: number };
}

export interface Texture {
  source?: number;
  extensions?: Record<string, { source?: number }>;
}

export interface Animation {
  name?: string;
  channels: { target: { node?: number } }[];
  samplers: { input: number; output: number }[];
}

export interface Accessor {
  bufferView?: number;
  count: number;
  type: string;
  max?: number[];
  sparse?: { indices: { bufferView: number }; values: { bufferView: number } };
}
