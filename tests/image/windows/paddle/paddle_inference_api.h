// A stand-in that declares only what the example calls. Its model doubles the last dimension.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace paddle_infer {

struct Config {
    void SetModel(const std::string& model, const std::string& weights);
    void EnableUseGpu(uint64_t poolMb, int device);
};

struct Tensor {
    std::vector<int>* dimensions;
    void Reshape(const std::vector<int>& shape);
    void CopyFromCpu(const float* data);
    std::vector<int> shape() const;
};

struct Predictor {
    std::vector<int> dimensions;
    std::vector<std::string> GetInputNames();
    std::vector<std::string> GetOutputNames();
    std::unique_ptr<Tensor> GetInputHandle(const std::string& name);
    std::unique_ptr<Tensor> GetOutputHandle(const std::string& name);
    bool Run();
};

std::shared_ptr<Predictor> CreatePredictor(const Config& config);
std::string GetVersion();

}  // namespace paddle_infer
