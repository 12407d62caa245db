// What V8 would call a function, had its source run as it is.
import type { Node } from '@babel/types';

/** A node, and those round it. */
export interface Path {
  node: Node;
  parent: Path | null;
}

/** These leave their expression as it is. */
const TRANSPARENT = /^(TS(As|Satisfies|NonNull)Expression|TSTypeAssertion|TypeCastExpression)$/;

function keyName(key: Node, isComputed?: boolean | null): string {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value);
  if (key.type === 'PrivateName') return `#${key.id.name}`;
  return isComputed ? `[${targetName(key) || '…'}]` : targetName(key);
}

/** `a.b` for `a.prototype.b`, and `b` for `this.b`. */
function targetName(target: Node): string {
  const names: string[] = [];
  let node = target;
  for (; node.type === 'MemberExpression'; node = node.object)
    if (!node.computed || node.property.type === 'StringLiteral') names.unshift(keyName(node.property));
  if (node.type === 'Identifier') names.unshift(node.name);
  return names.filter((name) => name !== 'prototype' && name !== '').join('.');
}

/** The declaration, assignment or property whose value a node is, and the name that this gives it. */
export function namerOf(path: Path): { node: Node; name: string } | null {
  let inner = path;
  while (inner.parent && TRANSPARENT.test(inner.parent.node.type)) inner = inner.parent;
  const [value, node] = [inner.node, inner.parent?.node];
  switch (node?.type) {
    case 'VariableDeclarator':
      return { node, name: targetName(node.id) };
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return { node, name: targetName(node.left) };
    case 'ObjectProperty':
    case 'ClassProperty':
    case 'ClassAccessorProperty':
      return node.value === value ? { node, name: keyName(node.key, node.computed) } : null;
    case 'ClassPrivateProperty':
      return { node, name: keyName(node.key) };
    case 'ExportDefaultDeclaration':
      return { node, name: 'default' };
    case 'ExportNamedDeclaration':
      return { node, name: '' };
    default:
      return null;
  }
}

/** Of a function or class. Empty if it has none. A constructor has that of its class. */
export function nameOf(path: Path): string {
  const { node, parent } = path;
  if (node.type === 'ClassMethod' || node.type === 'ClassPrivateMethod' || node.type === 'ObjectMethod') {
    if (node.kind === 'constructor' && parent?.parent) return nameOf(parent.parent);
    return `${node.kind === 'method' ? '' : `${node.kind} `}${keyName(node.key, node.computed)}`;
  }
  return 'id' in node && node.id?.type === 'Identifier' ? node.id.name : (namerOf(path)?.name ?? '');
}
