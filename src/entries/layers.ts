// `tenonjs/layers`
export {};
