// `tenonjs/data`
export {};
