// `tenonjs/graph`
export {};
