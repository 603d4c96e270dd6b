// `tenonjs/compiler`
export {};
