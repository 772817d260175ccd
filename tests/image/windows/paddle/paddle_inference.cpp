#include "paddle_inference_api.h"

// Like the real library, this one loads only if third_party/install/mklml/lib is searched.
extern "C" int mkl_factor();

namespace paddle_infer {

void Config::SetModel(const std::string&, const std::string&) {}
void Config::EnableUseGpu(uint64_t, int) {}

void Tensor::Reshape(const std::vector<int>& shape) { *dimensions = shape; }
void Tensor::CopyFromCpu(const float*) {}
std::vector<int> Tensor::shape() const { return *dimensions; }

std::vector<std::string> Predictor::GetInputNames() { return {"in"}; }
std::vector<std::string> Predictor::GetOutputNames() { return {"out"}; }

std::unique_ptr<Tensor> Predictor::GetInputHandle(const std::string&) {
    return std::make_unique<Tensor>(Tensor{&dimensions});
}

std::unique_ptr<Tensor> Predictor::GetOutputHandle(const std::string& name) {
    return GetInputHandle(name);
}

bool Predictor::Run() {
    dimensions.back() *= mkl_factor();
    return true;
}

std::shared_ptr<Predictor> CreatePredictor(const Config&) { return std::make_shared<Predictor>(); }
std::string GetVersion() { return "a stand-in"; }

}  // namespace paddle_infer
