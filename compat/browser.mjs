export * from 'tenonjs/compat';
export {default} from 'tenonjs/compat';
