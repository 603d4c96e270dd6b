export {
  type ConfigDict,
  type ConfigDictArray,
  type ConfigDictValue,
  type FromConfigMethod,
  getRegisteredName,
  registerClass,
  Serializable,
  type SerializableConstructor,
  SerializationMap,
} from '../../core/serializable.js';
