/** Any object of the OpenAPI document. */
type OpenApiNode = Record<string, any>;
/** Follows `$ref`, and merges `allOf`. */
type Resolve = (node: OpenApiNode | undefined) => OpenApiNode;

interface Route {
  method: string;
  path: string;
  operation: OpenApiNode;
  parameters: OpenApiNode[];
  /** The request's media type, if it has a body. */
  bodyType: string | undefined;
  needsToken: boolean;
}

interface Member {
  name: string;
  schema: OpenApiNode;
  required: boolean;
}
