export * from 'tenonjs/onnxruntime';
export {default} from 'tenonjs/onnxruntime';
