// The result of composing. ../graph.go reads the same JSON, and says what each member means.

export interface Graph {
  clientSchema: string;
  wholeSchema?: string;
  sources: Source[];
  arguments: { typeName: string; fieldName: string; names: string[] }[];
}

export interface Source {
  name: string;
  url: string;
  sdl: string;
  schema: string;
  rootNodes: TypeFields[];
  childNodes: TypeFields[];
  keys: FieldSet[];
  requires: FieldSet[];
  provides: FieldSet[];
  entityInterfaces: Implementations[];
  interfaceObjects: Implementations[];
}

export interface TypeFields {
  typeName: string;
  fieldNames: string[];
  externalFieldNames?: string[];
}

export interface FieldSet {
  typeName: string;
  fieldName: string;
  selectionSet: string;
  disableEntityResolver?: boolean;
  conditions?: { coordinates: string[]; fieldPath: string[] }[];
}

export interface Implementations {
  interfaceTypeName: string;
  concreteTypeNames: string[];
}
