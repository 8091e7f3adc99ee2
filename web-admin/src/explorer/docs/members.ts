import {
  type GraphQLEnumValue,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLNamedType,
  type GraphQLSchema,
  isEnumType,
  isIntrospectionType,
} from "graphql";

export type Member = GraphQLField<unknown, unknown> | GraphQLInputField | GraphQLEnumValue;

export function membersOf(type: GraphQLNamedType): readonly Member[] {
  if (isEnumType(type)) return type.getValues();
  return "getFields" in type ? Object.values<Member>(type.getFields()) : [];
}

/** A type, or one of its members. */
export interface Match {
  type: GraphQLNamedType;
  member?: Member;
}

/** Finds what has every word in its name or description. Those that have them in the name come first. */
export function search(schema: GraphQLSchema, term: string): Match[] {
  const words = term.toLowerCase().split(/[\s.]+/);
  const hasWords = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const named = ({ type, member }: Match) => Number(hasWords((member ?? type).name));
  return Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type))
    .flatMap((type): Match[] => [{ type }, ...membersOf(type).map((member) => ({ type, member }))])
    .filter(({ type, member }) => hasWords([type.name, member?.name, (member ?? type).description].join(" ")))
    .sort((a, b) => named(b) - named(a));
}
