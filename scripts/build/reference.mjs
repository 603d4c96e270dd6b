// A TypeDoc plugin: entries go by their import paths, and an op, which is a constant, is shown as the function that it is.
import {Converter, ReflectionFlag, ReflectionKind} from 'typedoc';

function showAsFunction(variable, signatures) {
  Object.assign(variable, {
    kind: ReflectionKind.Function,
    signatures,
    type: undefined,
    defaultValue: undefined,
  });
  variable.flags.setFlag(ReflectionFlag.Const, false);
  for (const signature of signatures)
    Object.assign(signature, {
      name: variable.name,
      parent: variable,
      comment: variable.comment ?? signature.comment,
    });
  variable.comment = undefined;
}

export function load({converter}) {
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({project}) => {
    for (const entry of project.children)
      entry.name = `tenonjs/${entry.name.replace('-', '/')}`.replace('/index', '');
    for (const variable of project.getReflectionsByKind(ReflectionKind.Variable)) {
      const {signatures} = variable.type?.declaration ?? {};
      if (signatures) showAsFunction(variable, signatures);
    }
  });
}
