export * from 'tenonjs/compat/node';
export {default} from 'tenonjs/compat/node';
